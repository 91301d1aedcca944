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
  RULES
};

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

bool store_visit_results(Store *store, const Standings *standings, ResultVisitor *visit,
                         void *context, Error *error) {
  bool ok = true;
  for (const StandingsMap *map = standings->maps;
       ok && map < standings->maps + standings->map_count; map++) {
    sqlite3_stmt *row = query_start(
        store,
        "SELECT game, ?3, own.name, other.name, iif(?2, 0, trials.seed), seat, attempt, score, "
        "ifnull(cpu_s, -1), failures, iif(?2, NULL, fault), iif(?2, NULL, log), "
        "iif(?2, NULL, recording), relative_recording, iif(?2, (SELECT "
        "json_group_array(json_remove(value, '$.reason')) FROM json_each(runs_json)), runs_json), "
        "delayed, "
        "ifnull((SELECT value FROM rules WHERE name = game || '" RULE_SET_SUFFIX "'), 'standard') "
        "FROM maps CROSS JOIN seeds ON map_name = maps.name "
        "CROSS JOIN trials ON map = maps.id AND trials.seed = seeds.seed "
        "CROSS JOIN seats ON trial = trials.id JOIN entries own ON own.id = entry "
        "LEFT JOIN entries other ON other.id = iif(seat, first_entry, second_entry) "
        "WHERE maps.id = ?1 AND own.counts AND ifnull(other.counts, 1) "
        "ORDER BY seeds.seed, own.name, other.name, seat, attempt",
        "iis", map->id, (int64_t)standings->concealed, map->name);
    while (ok && query_next(store, row)) {
      ResultLine result = read_row(row);
      char *recording = store_find_recording(store, row, RECORDING);
      result.recording = recording;
      ok = visit(context, &result, error);
      free(recording);
    }
    sqlite3_reset(row);
  }
  return ok && query_ok(store, error);
}
