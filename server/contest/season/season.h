/* A contest that stays open. It checks what teams send, plays the games that tell most about the
 * order, and after the deadline plays a final. The store holds all of its state, so the same
 * command resumes it after any kind of stop. */
#pragma once

#include "server/contest/season/plan.h"

typedef struct Season Season;

/* A line of news for the organiser, without a line end. It may hold any bytes. */
typedef void SeasonReporter(const char *news);

/* NULL on failure. The plan is enrolled, and outlives it. */
Season *season_create(EventLoop *loop, SeasonPlan *plan, SeasonReporter *report, Error *error);

/* Until a signal comes, or it fails. */
bool season_run(Season *season, Error *error);

/* Stores the results that have come, and frees it. Gives `ok`, unless that fails. */
bool season_close(Season *season, bool ok, Error *error);

/* A submission has been stored. */
void season_notice_upload(Season *season);

/* Asks for an unrated game between a team's newest bot and the row with the name `rival`. */
Denial season_challenge(Season *season, const char *team, const char *rival, Error *error);

typedef struct SeasonProgress {
  size_t playing;        /* trials under way */
  int64_t round, rounds; /* of the final; 0 before it */
} SeasonProgress;

SeasonProgress season_progress(const Season *season);
