/* What each team has yet to play. Alone, a team goes through all maps and seeds once before it
 * begins a second attempt. With two seats, each pair meets once each way round. */
#pragma once

#include "server/referee/trial.h"
#include "server/results/teams.h"

/* Maps times seeds. */
enum { BOARD_LIMIT = 10000 };

/* A map with one seed. */
typedef struct Board {
  TrialSetup setup; /* without labels */
  int64_t map_id;
} Board;

typedef struct Team {
  int64_t entry;
  char *name;
  int64_t connections; /* playing or waiting; the caller keeps count */
  uint16_t *taken;     /* for each board, its trials stored or under way */
  uint8_t *delays;     /* for each board, its delayed trials since the last that was not */
  uint64_t field;      /* the one against which `taken` was counted */
  Turnout turnout;     /* as it is stored */
  bool waited_in_vain;
} Team;

typedef struct Booking {
  size_t board;
  Team *teams[SEAT_LIMIT];
} Booking;

/* Set the first four members, which are borrowed, and zero the rest. */
typedef struct Schedule {
  Store *store;
  const Board *boards;
  size_t board_count;
  int64_t attempts;
  int64_t team_count; /* in the store, seen or not */
  uint64_t field;     /* changes with who they are */
  Team **teams;
  size_t seen_count, seen_capacity;
  Booking *duels; /* under way, or not yet stored */
  size_t duel_count, duel_capacity;
} Schedule;

/* `*team` is NULL if the token is nobody's. */
bool schedule_find_team(Schedule *schedule, Span token, Team **team, Error *error);

/* Brings `team_count` and `field` up to date, as finding a team does. */
bool schedule_refresh(Schedule *schedule, Error *error);

/* After a change of `field`: trials against a team that is removed no longer count, and do again if
 * it is brought back. Finding a team does this for it. */
bool schedule_recount(Schedule *schedule, Team *team, Error *error);

/* The trials left in the team's present attempt, and against other teams. */
int64_t schedule_trials_left(const Schedule *schedule, const Team *team);

/* False if there is none left. */
bool schedule_book_solo(Schedule *schedule, Team *team, Booking *booking);

/* `booking->teams[0]` is NULL if these two have no trial left. */
bool schedule_book_duel(Schedule *schedule, Team *first, Team *second, Booking *booking,
                        Error *error);

/* Under which the booked trial is to be stored. */
TrialKey schedule_key(const Schedule *schedule, const Booking *booking);

/* Ends a booking. Unless its trial `used_attempt`, it can be booked again. */
void schedule_settle(Schedule *schedule, const Booking *booking, bool used_attempt);

void schedule_free(Schedule *schedule);
