/* A season's field in the order of its ratings, from the games of one stage. */
#pragma once

#include "server/results/ratings.h"
#include "server/results/season_store.h"

/* Any version of any bot. */
typedef struct RatedBot {
  Rating rating;
  int64_t trials;
} RatedBot;

typedef struct LeaderboardRow {
  int64_t entry;
  char *name; /* the team's; with the version in a season of all versions */
  char *team; /* NULL for a rung: one of the organiser's bots */
  int64_t version;
  int rank; /* from 1; equal ratings share one */
  RatedBot bot;
} LeaderboardRow;

/* {0} is empty. */
typedef struct Leaderboard {
  Tally tally;    /* whose players are entries */
  RatedBot *bots; /* by entry */
  size_t bot_count, bot_capacity;
  LeaderboardRow *rows; /* best first, and then those that have not played */
  size_t count, capacity;
  int64_t trials;
} Leaderboard;

/* Reads the field and the games, and fits the ratings. Call leaderboard_free() either way. */
bool leaderboard_read(Leaderboard *board, Store *store, SeasonStage stage, Error *error);
/* Only the field, once more. */
bool leaderboard_read_field(Leaderboard *board, Store *store, Error *error);
void leaderboard_free(Leaderboard *board);

/* A trial that was just stored. Its game goes into the tally separately. */
void leaderboard_count_trial(Leaderboard *board, const int64_t entries[SEAT_LIMIT]);

RatedBot leaderboard_bot(const Leaderboard *board, int64_t entry);

/* Its newest version in the field, or NULL. */
const LeaderboardRow *leaderboard_row_of_team(const Leaderboard *board, const char *team);

/* Whether the row's whole interval is above the other's. */
bool leaderboard_row_beats(const LeaderboardRow *row, const LeaderboardRow *other);

/* Fitting in three steps, of which the second may run in another thread while the board changes. */
typedef struct LeaderboardFit LeaderboardFit;
LeaderboardFit *leaderboard_begin_fit(const Leaderboard *board);
void leaderboard_run_fit(LeaderboardFit *fit);
void leaderboard_end_fit(Leaderboard *board, LeaderboardFit *fit);

/* What a season's pages and exports show. */
typedef struct SeasonResults {
  Store *store; /* borrowed */
  SeasonTerms terms;
  Leaderboard daily;
  Leaderboard final; /* empty until it is finished */
  char *title;
  char *game; /* empty until the season has been served */
} SeasonResults;

/* Call season_results_free() either way. */
bool season_results_read(SeasonResults *results, Store *store, Error *error);
void season_results_free(SeasonResults *results);

static inline const Leaderboard *season_results_board(const SeasonResults *results) {
  return results->terms.finished ? &results->final : &results->daily;
}
