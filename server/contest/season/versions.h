/* Keeps the installed bots in step with the store's submissions: it builds each team's next one,
 * has it checked, and deletes the copies of those that no longer play. */
#pragma once

#include "server/contest/job.h"
#include "server/contest/season/uploads.h"
#include "server/process/entries/installer.h"

/* Teams that build side by side. A team builds one bot at a time. */
enum { BUILDS_AT_ONCE = 16 };

/* A bot that can be played. */
typedef struct Player {
  Bot bot;
  int64_t entry;
  int users;        /* it is kept while this is not 0 */
  bool retired;     /* it is kept for them alone: call versions_review() after each */
  bool challenging; /* a game that it asked for is not over */
} Player;

typedef struct Versions Versions;

typedef struct VersionHooks {
  /* It is built. Play a trial, and give the result to versions_judge(). */
  void (*check)(void *context, Player *player);
  /* Bots have joined or left the field. */
  void (*on_change)(void *context);
  /* A submission was accepted, or rejected for a `reason`. */
  void (*on_verdict)(void *context, const Submission *submission, const char *reason);
  void (*on_failure)(void *context, const Error *error);
} VersionHooks;

/* NULL if bots cannot be confined. The arguments outlive it. */
Versions *versions_create(EventLoop *loop, const InstallOptions *options, const Uploads *uploads,
                          const VersionHooks *hooks, void *context, Error *error);
void versions_free(Versions *versions);

/* The submissions or the teams have changed. It looks at them from the loop. */
void versions_review(Versions *versions);

void versions_judge(Versions *versions, Player *player, const JobResult *result, int64_t trial);

/* The version in the field with this entry; NULL if there is none, or it is not installed yet. */
Player *versions_player(const Versions *versions, int64_t entry);

/* No submission is waiting, and all that play are installed. */
bool versions_are_settled(const Versions *versions);
