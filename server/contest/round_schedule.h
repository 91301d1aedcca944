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
  Team **teams;
  size_t seen_count, seen_capacity;
  Booking *duels; /* under way, or not yet stored */
  size_t duel_count, duel_capacity;
} Schedule;

/* `*team` is NULL if the token is nobody's. */
bool schedule_find_team(Schedule *schedule, Span token, Team **team, Error *error);

/* The trials left in the team's present attempt, and against other teams. */
int64_t schedule_trials_left(const Schedule *schedule, const Team *team);

/* False if there is none left. */
bool schedule_book_solo(Schedule *schedule, Team *team, Booking *booking);

/* `booking->teams[0]` is NULL if these two have no trial left. */
bool schedule_book_duel(Schedule *schedule, Team *first, Team *second, Booking *booking,
                        Error *error);

/* Under which the booked trial is to be stored. */
TrialKey schedule_key(const Schedule *schedule, const Booking *booking);

/* Ends a booking. Unless its trial is `stored`, it can be booked again. */
void schedule_settle(Schedule *schedule, const Booking *booking, bool stored);

void schedule_free(Schedule *schedule);
