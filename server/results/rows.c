#include "server/results/rows.h"

#include "server/results/trial_rows.h"

#include <stdlib.h>

enum {
  GAME,
  MAP,
  BOT,
  OPPONENT,
  SEED,
  SEAT,
  ATTEMPT,
  SCORE,
  CPU,
  FAILURES,
  FAULT,
  LOG,
  RECORDING,
  RELATIVE_RECORDING,
  RUNS,
  DELAYED,
  RULES,
  ENTRY_ID,
  OPPONENT_ID,
  OPPONENT_SCORE
};

typedef struct Visit {
  Store *store;
  const Standings *standings;
  int64_t only; /* an entry, or 0 */
  ResultVisitor *visit;
  void *context;
} Visit;

static const char *text_or_null(sqlite3_stmt *row, int column) {
  return (const char *)sqlite3_column_text(row, column);
}

static ResultLine read_row(sqlite3_stmt *row) {
  return (ResultLine){.game = query_text(row, GAME),
                      .map = query_text(row, MAP),
                      .bot = query_text(row, BOT),
                      .opponent = text_or_null(row, OPPONENT),
                      .rules = query_text(row, RULES),
                      .seed = (uint64_t)sqlite3_column_int64(row, SEED),
                      .seat = sqlite3_column_int(row, SEAT),
                      .attempt = sqlite3_column_int64(row, ATTEMPT),
                      .score = sqlite3_column_double(row, SCORE),
                      .cpu_s = sqlite3_column_double(row, CPU),
                      .failures = query_text(row, FAILURES),
                      .fault = text_or_null(row, FAULT),
                      .log = text_or_null(row, LOG),
                      .runs_json = query_text(row, RUNS),
                      .delayed = sqlite3_column_int(row, DELAYED)};
}

/* NULL unless the entry at `column` plays this map: in heats, a later change may have put it out
 * earlier. */
static const Standing *find_player(const Visit *visit, sqlite3_stmt *row, int column, size_t map) {
  const Standing *standing = standings_find(visit->standings, sqlite3_column_int64(row, column));
  return standing && standing->maps > map ? standing : NULL;
}

/* Gives the one that counts. */
static int64_t count_attempts(Store *store, const StandingsMap *map, int64_t seed,
                              StoredResult *result) {
  int64_t best = 0;
  sqlite3_stmt *row =
      query_start(store,
                  "SELECT attempt, count(*), min(score) FROM trials CROSS JOIN seats "
                  "ON trial = id WHERE map = ? AND seed = ? AND first_entry = ?",
                  "iii", map->id, seed, result->standing->id);
  while (query_next(store, row)) {
    best = sqlite3_column_int64(row, 0);
    result->attempts = sqlite3_column_int64(row, 1);
  }
  return best;
}

#define IS_SECRET "?2 AND failures NOT GLOB '" FAULT_NOT_INSTALLED " *'"

static sqlite3_stmt *select_rows(const Visit *visit, const StandingsMap *map, int64_t seed) {
  return query_start(
      visit->store,
      "SELECT ?6, ?3, own.name, other.name, iif(?2, 0, seed), seat, attempt, score, "
      "ifnull(cpu_s, -1), failures, iif(" IS_SECRET ", NULL, fault), iif(" IS_SECRET
      ", NULL, log), "
      "iif(?2, NULL, recording), relative_recording, iif(?2, (SELECT "
      "json_group_array(json_remove(value, '$.reason')) FROM json_each(runs_json)), runs_json), "
      "delayed, "
      "ifnull((SELECT value FROM rules WHERE name = ?6 || '" RULE_SET_SUFFIX "'), 'standard'), "
      "entry, other.id, iif(second_entry, (SELECT score FROM seats rival "
      "WHERE rival.trial = trials.id AND rival.seat = 1 - seats.seat), 0) "
      "FROM trials CROSS JOIN seats ON trial = trials.id CROSS JOIN entries own ON own.id = entry "
      "LEFT JOIN entries other ON other.id = iif(seat, first_entry, second_entry) "
      "WHERE map = ?1 AND seed = ?4 AND ?5 IN (0, first_entry, second_entry) AND ?5 IN (0, entry) "
      "ORDER BY own.name, other.name, seat, attempt",
      "iisiis", map->id, (int64_t)visit->standings->concealed, map->name, seed, visit->only,
      map->game);
}

static bool visit_seed(const Visit *visit, size_t index, int64_t seed, int64_t number,
                       Error *error) {
  const StandingsMap *map = &visit->standings->maps[index];
  StoredResult result = {.seed_number = number, .attempts = 1};
  int64_t best = 0;
  bool ok = true;
  sqlite3_stmt *row = select_rows(visit, map, seed);
  while (ok && query_next(visit->store, row)) {
    const Standing *standing = find_player(visit, row, ENTRY_ID, index);
    if (!standing || (map->seats > 1 && !find_player(visit, row, OPPONENT_ID, index)))
      continue;
    bool is_next_entry = standing != result.standing;
    result.standing = standing;
    if (is_next_entry && map->seats == 1 && visit->standings->has_attempts)
      best = count_attempts(visit->store, map, seed, &result);
    result.line = read_row(row);
    result.verdict = verdict_of(result.line.score, sqlite3_column_double(row, OPPONENT_SCORE));
    result.counts = result.attempts == 1 || result.line.attempt == best;
    char *recording = store_find_recording(visit->store, row, RECORDING);
    result.line.recording = recording;
    ok = visit->visit(visit->context, &result, error);
    free(recording);
  }
  sqlite3_reset(row);
  return ok;
}

bool store_visit_results(Store *store, const Standings *standings, const Standing *only,
                         ResultVisitor *visit, void *context, Error *error) {
  Visit all = {store, standings, only ? only->id : 0, visit, context};
  bool ok = true;
  for (size_t map = 0; ok && map < standings->map_count; map++) {
    sqlite3_stmt *row = query_start(store, SELECT_SEEDS, "s", standings->maps[map].stored_name);
    for (int64_t number = 1; ok && query_next(store, row); number++)
      ok = visit_seed(&all, map, sqlite3_column_int64(row, 0), number, error);
    sqlite3_reset(row);
  }
  return ok && query_ok(store, error);
}
