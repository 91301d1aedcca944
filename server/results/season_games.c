#include "server/results/season_games.h"

#include "common/base/alloc.h"
#include "server/results/trial_rows.h"

static void read_side(Store *store, int64_t trial, int seat, GameSide *side) {
  enum { ENTRY, NAME, SCORE, FAILURES, FAULT };
  sqlite3_stmt *row = query_start(store,
                                  "SELECT entry, name, score, failures, fault FROM seats "
                                  "JOIN entries ON id = entry WHERE trial = ? AND seat = ?",
                                  "ii", trial, (int64_t)seat);
  while (query_next(store, row))
    *side = (GameSide){.entry = sqlite3_column_int64(row, ENTRY),
                       .trial = trial,
                       .seat = seat,
                       .name = alloc_string(query_text(row, NAME)),
                       .score = sqlite3_column_double(row, SCORE),
                       .failures = alloc_string(query_text(row, FAILURES)),
                       .fault = sqlite3_column_type(row, FAULT) == SQLITE_NULL
                                    ? NULL
                                    : alloc_string(query_text(row, FAULT))};
}

/* In the final all bots play one map and seed, so none of them is the rival. */
static void add_game(Store *store, int64_t trial, int seat, SeasonGames *games) {
  enum { STAGE, ENDED, MAP, TWO_SEATS, PARTNER, RECORDING };
  sqlite3_stmt *row = query_start(
      store,
      "SELECT stage, ended_ms, name, second_entry != 0, iif(stage = ?2, 0, (SELECT id FROM trials "
      "AS other WHERE other.map = own.map AND other.seed = own.seed AND other.id != own.id)), "
      "recording, relative_recording FROM trials AS own JOIN season_maps USING (map) "
      "JOIN maps ON maps.id = map WHERE own.id = ?1",
      "ii", trial, (int64_t)STAGE_FINAL);
  while (query_next(store, row)) {
    RESERVE(games->items, games->capacity, games->count + 1);
    SeasonGame *game = &games->items[games->count++];
    *game = (SeasonGame){.stage = (SeasonStage)sqlite3_column_int(row, STAGE),
                         .ended_ms = sqlite3_column_int64(row, ENDED),
                         .map = alloc_string(query_text(row, MAP)),
                         .recording = store_find_recording(store, row, RECORDING)};
    read_side(store, trial, seat, &game->own);
    if (sqlite3_column_int(row, TWO_SEATS))
      read_side(store, trial, !seat, &game->rival);
    else
      read_side(store, sqlite3_column_int64(row, PARTNER), 0, &game->rival);
  }
}

/* Each row is a trial and a seat. */
static bool add_games(Store *store, sqlite3_stmt *row, SeasonGames *games, Error *error) {
  while (query_next(store, row))
    add_game(store, sqlite3_column_int64(row, 0), sqlite3_column_int(row, 1), games);
  return query_ok(store, error);
}

#define ENTRIES_OF_TEAM "(SELECT DISTINCT entry FROM submissions WHERE team = ?2)"

/* Neither query reads all of a team's games: one takes the latest of each version, where a bot that
 * played itself has two rows, and the other starts from the few unrated trials. */
bool season_games_of_team(Store *store, GameFilter filter, SeasonGames *games, Error *error) {
  static const char all[] =
      "SELECT trial, min(seat) FROM " ENTRIES_OF_TEAM " AS own CROSS JOIN seats ON seats.rowid IN "
      "(SELECT rowid FROM seats INDEXED BY seats_by_entry WHERE entry = own.entry AND trial <= ?1 "
      "ORDER BY trial DESC LIMIT 2 * ?3) GROUP BY trial ORDER BY trial DESC LIMIT ?3";
  static const char unrated[] =
      "SELECT id, first_entry NOT IN " ENTRIES_OF_TEAM " FROM season_maps CROSS JOIN trials "
      "USING (map) WHERE stage = ?4 AND +id <= ?1 AND (+first_entry IN " ENTRIES_OF_TEAM
      " OR second_entry IN " ENTRIES_OF_TEAM " AND second_entry) ORDER BY +id DESC LIMIT ?3";
  sqlite3_stmt *row =
      query_start(store, filter.only_unrated ? unrated : all, filter.only_unrated ? "isii" : "isi",
                  filter.latest, filter.team, filter.limit, (int64_t)STAGE_UNRATED);
  return add_games(store, row, games, error);
}

bool season_games_latest(Store *store, int64_t limit, SeasonGames *games, Error *error) {
  static const char sql[] = "SELECT trial, 0 FROM seats WHERE NOT seat ORDER BY trial DESC LIMIT ?";
  return add_games(store, query_start(store, sql, "i", limit), games, error);
}

bool season_games_of_trial(Store *store, int64_t trial, SeasonGames *games, Error *error) {
  static const char sql[] = "SELECT trial, seat FROM seats WHERE trial = ? ORDER BY seat";
  return add_games(store, query_start(store, sql, "i", trial), games, error);
}

static void free_side(GameSide *side) {
  free(side->name);
  free(side->failures);
  free(side->fault);
}

void season_games_truncate(SeasonGames *games, size_t count) {
  for (size_t i = count; i < games->count; i++) {
    free(games->items[i].map);
    free(games->items[i].recording);
    free_side(&games->items[i].own);
    free_side(&games->items[i].rival);
  }
  games->count = count;
}

void season_games_free(SeasonGames *games) {
  season_games_truncate(games, 0);
  free(games->items);
  *games = (SeasonGames){0};
}

bool season_find_trial(Store *store, const TrialKey *key, int64_t *trial, Error *error) {
  *trial = QUERY(store, "SELECT id FROM trials WHERE " HAS_KEY, "iiiii", KEY_VALUES(key));
  return query_ok(store, error);
}
