/* A hosted round under way: admits teams, plays their trials and stores the results. */
#pragma once

#include "server/contest/round_schedule.h"
#include "server/net/session.h"

typedef struct Round Round;

/* All is borrowed, and outlives the round. */
typedef struct RoundPlan {
  Store *store;
  const Board *boards;
  size_t board_count;
  Terms terms;
  Pace pace;
} RoundPlan;

typedef struct RoundHooks {
  /* The time to add observers. Gives the path of the trial's recording, or NULL. */
  const char *(*on_start)(void *context, Trial *trial);
  /* The results are stored. */
  void (*on_end)(void *context, const Trial *trial);
  /* The store has failed, so no more should be played. */
  void (*on_failure)(void *context, const Error *error);
} RoundHooks;

Round *round_create(EventLoop *loop, const RoundPlan *plan, const RoundHooks *hooks, void *context);

/* Takes over a new connection, which has yet to show its token. */
void round_enter(Round *round, Connection *connection);

/* Drops the trials under way, which cost their teams no attempt, and gives their number. Not from
 * a hook. */
size_t round_free(Round *round);
