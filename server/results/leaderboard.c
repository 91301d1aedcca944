#include "server/results/leaderboard.h"

#include "common/base/alloc.h"
#include "server/results/query.h"
#include "server/results/settings.h"

#include <inttypes.h>

/* Ratings this close differ only by the fit's rounding. */
static const double level_gap = 0.001;

struct LeaderboardFit {
  Meeting *meetings;
  size_t count, players;
  bool *in_field;
  Rating *ratings;
};

static RatedBot *provide_bot(Leaderboard *board, int64_t entry) {
  RESERVE(board->bots, board->bot_capacity, (size_t)entry + 1);
  while (board->bot_count <= (size_t)entry)
    board->bots[board->bot_count++] = (RatedBot){UNRATED, 0};
  return &board->bots[entry];
}

RatedBot leaderboard_bot(const Leaderboard *board, int64_t entry) {
  return (size_t)entry < board->bot_count ? board->bots[entry] : (RatedBot){UNRATED, 0};
}

void leaderboard_count_trial(Leaderboard *board, const int64_t entries[SEAT_LIMIT]) {
  for (int seat = 0; seat < SEAT_LIMIT && entries[seat]; seat++)
    provide_bot(board, entries[seat])->trials++;
  board->trials++;
}

static int compare_standing(const LeaderboardRow *a, const LeaderboardRow *b) {
  if (!a->bot.trials != !b->bot.trials)
    return a->bot.trials ? -1 : 1;
  double left = round(a->bot.rating.rating / level_gap);
  double right = round(b->bot.rating.rating / level_gap);
  return (left < right) - (left > right);
}

static int by_standing(const void *left, const void *right) {
  const LeaderboardRow *a = left;
  const LeaderboardRow *b = right;
  int order = compare_standing(a, b);
  return order ? order : strcmp(a->name, b->name);
}

static void rank_rows(Leaderboard *board) {
  LeaderboardRow *rows = board->rows;
  for (size_t i = 0; i < board->count; i++)
    rows[i].bot = *provide_bot(board, rows[i].entry);
  if (board->count)
    qsort(rows, board->count, sizeof *rows, by_standing);
  for (size_t i = 0; i < board->count; i++)
    rows[i].rank = i && !compare_standing(&rows[i - 1], &rows[i]) ? rows[i - 1].rank : (int)i + 1;
}

const LeaderboardRow *leaderboard_row_of_team(const Leaderboard *board, const char *team) {
  const LeaderboardRow *found = NULL;
  for (const LeaderboardRow *row = board->rows; row < board->rows + board->count; row++)
    if (row->team && !strcmp(row->team, team) && (!found || row->version > found->version))
      found = row;
  return found;
}

bool leaderboard_row_beats(const LeaderboardRow *row, const LeaderboardRow *other) {
  const Rating *own = &row->bot.rating;
  const Rating *rival = &other->bot.rating;

  return row->bot.trials && other->bot.trials && rating_low(own) > rating_high(rival);
}

static void clear_rows(Leaderboard *board) {
  for (size_t i = 0; i < board->count; i++) {
    free(board->rows[i].name);
    free(board->rows[i].team);
  }
  board->count = 0;
}

bool leaderboard_read_field(Leaderboard *board, Store *store, Error *error) {
  enum { ENTRY, NAME, VERSION, ALL_VERSIONS };
  clear_rows(board);
  sqlite3_stmt *row =
      query_start(store,
                  "SELECT entry, team, version, all_versions FROM submissions JOIN teams ON "
                  "name = team, season WHERE state = 'playing' AND token_hash != '' UNION ALL "
                  "SELECT entry, name, 0, 0 FROM rungs JOIN entries ON id = entry",
                  "");
  while (query_next(store, row)) {
    const char *name = query_text(row, NAME);
    int64_t version = sqlite3_column_int64(row, VERSION);
    RESERVE(board->rows, board->capacity, board->count + 1);
    board->rows[board->count++] = (LeaderboardRow){
        .entry = sqlite3_column_int64(row, ENTRY),
        .name = sqlite3_column_int(row, ALL_VERSIONS) ? alloc_format("%s v%" PRId64, name, version)
                                                      : alloc_string(name),
        .team = version ? alloc_string(name) : NULL,
        .version = version};
  }
  rank_rows(board);
  return query_ok(store, error);
}

/* The final plays each map from both seats, and such a pair tells little more than one game. */
static void read_games(Leaderboard *board, Store *store, SeasonStage stage) {
  enum { MAP, SEED, FIRST, SECOND, FIRST_SCORE, SECOND_SCORE };
  sqlite3_stmt *row =
      query_start(store,
                  "SELECT map, seed, first_entry, second_entry, "
                  "(SELECT score FROM seats WHERE trial = id AND seat = 0), "
                  "(SELECT score FROM seats WHERE trial = id AND seat = 1) FROM trials "
                  "WHERE map IN (SELECT map FROM season_maps WHERE stage = ?) ORDER BY map, seed",
                  "i", (int64_t)stage);
  PlayerScore *heat = NULL;
  size_t count = 0;
  size_t capacity = 0;
  for (int64_t map = 0, seed = 0; query_next(store, row);) {
    if (map != sqlite3_column_int64(row, MAP) || seed != sqlite3_column_int64(row, SEED)) {
      tally_add_heat(&board->tally, heat, count);
      count = 0;
      map = sqlite3_column_int64(row, MAP);
      seed = sqlite3_column_int64(row, SEED);
    }
    PlayerScore first = {sqlite3_column_int64(row, FIRST), sqlite3_column_double(row, FIRST_SCORE)};
    PlayerScore second = {sqlite3_column_int64(row, SECOND),
                          sqlite3_column_double(row, SECOND_SCORE)};
    leaderboard_count_trial(board, (int64_t[]){first.player, second.player});
    if (second.player) {
      tally_add(&board->tally, first, second, stage == STAGE_FINAL ? 0.5 : 1);
    } else {
      RESERVE(heat, capacity, count + 1);
      heat[count++] = first;
    }
  }
  tally_add_heat(&board->tally, heat, count);
  free(heat);
}

bool leaderboard_read(Leaderboard *board, Store *store, SeasonStage stage, Error *error) {
  *board = (Leaderboard){0};
  read_games(board, store, stage);
  if (!leaderboard_read_field(board, store, error))
    return false;
  LeaderboardFit *fit = leaderboard_begin_fit(board);
  leaderboard_run_fit(fit);
  leaderboard_end_fit(board, fit);
  return true;
}

void leaderboard_free(Leaderboard *board) {
  clear_rows(board);
  free(board->rows);
  free(board->bots);
  tally_free(&board->tally);
  *board = (Leaderboard){0};
}

LeaderboardFit *leaderboard_begin_fit(const Leaderboard *board) {
  LeaderboardFit *fit = NEW(LeaderboardFit, 1);
  *fit = (LeaderboardFit){.meetings = NEW(Meeting, board->tally.count),
                          .count = board->tally.count,
                          .players = board->bot_count,
                          .in_field = NEW(bool, board->bot_count),
                          .ratings = NEW(Rating, board->bot_count)};
  for (size_t i = 0; i < fit->count; i++)
    fit->meetings[i] = board->tally.meetings[i];
  for (size_t i = 0; i < board->count; i++)
    fit->in_field[board->rows[i].entry] = true;
  return fit;
}

void leaderboard_run_fit(LeaderboardFit *fit) {
  ratings_fit(fit->meetings, fit->count, fit->in_field, fit->players, fit->ratings);
}

void leaderboard_end_fit(Leaderboard *board, LeaderboardFit *fit) {
  for (size_t i = 0; i < fit->players; i++)
    board->bots[i].rating = fit->ratings[i];
  rank_rows(board);
  free(fit->meetings);
  free(fit->in_field);
  free(fit->ratings);
  free(fit);
}

bool season_results_read(SeasonResults *results, Store *store, Error *error) {
  *results = (SeasonResults){.store = store};
  sqlite3_stmt *row = query_start(store,
                                  "SELECT (SELECT value FROM settings WHERE name = '" TITLE_SETTING
                                  "'), (SELECT game FROM maps)",
                                  "");
  while (query_next(store, row)) {
    results->game = alloc_string(query_text(row, 1));
    results->title = *query_text(row, 0) ? alloc_string(query_text(row, 0))
                                         : alloc_format("Syrtis %s season", results->game);
  }
  return season_terms_read(store, &results->terms, error) &&
         leaderboard_read(&results->daily, store, STAGE_RATED, error) &&
         (!results->terms.finished || leaderboard_read(&results->final, store, STAGE_FINAL, error));
}

void season_results_free(SeasonResults *results) {
  leaderboard_free(&results->daily);
  leaderboard_free(&results->final);
  free(results->title);
  free(results->game);
}
