/* The trials that a season has decided on, from then until their results are stored. */
#pragma once

#include "server/contest/scheduler.h"
#include "server/contest/season/map_pool.h"
#include "server/contest/season/versions.h"
#include "server/results/tally.h"

#include <sys/queue.h>

typedef enum Purpose { PURPOSE_CHECK, PURPOSE_CHALLENGE, PURPOSE_RATING, PURPOSE_FINAL } Purpose;

/* A map and a seed, which trials share. It is freed with the last of them. */
typedef struct Heat {
  Purpose purpose;
  DrawnMap drawn;
  uint64_t seed;
  int users;
  Player *challenger;    /* or NULL */
  PlayerScore scores[2]; /* of a rated game, as they are stored */
  size_t score_count;
} Heat;

typedef struct Fixture {
  TAILQ_ENTRY(Fixture) link;
  Heat *heat;
  Player *seats[SEAT_LIMIT];
} Fixture;

typedef TAILQ_HEAD(FixtureList, Fixture) FixtureList;

typedef struct Fixtures {
  Scheduler *scheduler;
  FixtureList waiting, started;
} Fixtures;

void fixtures_init(Fixtures *fixtures, Scheduler *scheduler);
/* Before the players are freed, and the scheduler is closed. */
void fixtures_clear(Fixtures *fixtures);

static inline bool fixtures_are_done(const Fixtures *fixtures) {
  return TAILQ_EMPTY(&fixtures->waiting) && TAILQ_EMPTY(&fixtures->started);
}

/* The caller has one use of it, to end with fixtures_leave_heat(). NULL on failure. */
Heat *fixtures_open_heat(Purpose purpose, const MapPool *pool, uint64_t turn, uint64_t seed,
                         Error *error);
void fixtures_leave_heat(Fixtures *fixtures, Heat *heat);

/* Checks and rated games go before those that are waiting. `second` is NULL for one seat. */
void fixtures_add(Fixtures *fixtures, Heat *heat, Player *first, Player *second);

/* The next one; NULL if none is waiting. */
Fixture *fixtures_start(Fixtures *fixtures);
void fixtures_end(Fixtures *fixtures, Fixture *fixture);

TrialKey heat_trial_key(const Heat *heat, const Player *first, const Player *second);
