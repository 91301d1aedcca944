#include "server/results/rows.h"

#include "server/results/query.h"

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
                      .recording = text_or_null(row, RECORDING),
                      .runs_json = query_text(row, RUNS),
                      .delayed = sqlite3_column_int(row, DELAYED)};
}

bool store_visit_results(Store *store, ResultVisitor *visit, void *context, Error *error) {
  bool ok = true;
  sqlite3_stmt *cases = query_start(store,
                                    "SELECT id, seed FROM maps JOIN seeds ON map_name = name WHERE "
                                    "counts ORDER BY position, name, seed",
                                    "");
  while (ok && query_next(store, cases)) {
    sqlite3_stmt *row = query_start(
        store,
        "SELECT game, maps.name, own.name, other.name, seed, seat, attempt, score, "
        "ifnull(cpu_s, -1), "
        "failures, fault, log, recording, runs_json, delayed, "
        "ifnull((SELECT value FROM rules WHERE name = game || '" RULE_SET_SUFFIX "'), 'standard') "
        "FROM results JOIN maps ON maps.id = map JOIN entries own ON own.id = entry "
        "LEFT JOIN entries other ON other.id = opponent "
        "WHERE map = ? AND seed = ? AND own.counts AND ifnull(other.counts, 1) "
        "ORDER BY own.name, other.name, seat, attempt",
        "ii", sqlite3_column_int64(cases, 0), sqlite3_column_int64(cases, 1));
    while (ok && query_next(store, row)) {
      ResultLine result = read_row(row);
      ok = visit(context, &result, error);
    }
    sqlite3_reset(row);
  }
  sqlite3_reset(cases);
  return ok && query_ok(store, error);
}
