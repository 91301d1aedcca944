#include "server/results/schema.h"

#include "common/base/alloc.h"
#include "server/results/twins.h"
#include "server/support/signatures.h"

#include <inttypes.h>

/* Trials are kept in the order in which standings read them, and an index has all that they need
 * of a seat, which is a tenth of its row. */
static const char tables[] =
    "CREATE TABLE IF NOT EXISTS rules (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;\n"
    "CREATE TABLE IF NOT EXISTS entries (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL,\n"
    "  counts INTEGER NOT NULL, since_ms INTEGER NOT NULL, UNIQUE (name, fingerprint));\n"
    "CREATE TABLE IF NOT EXISTS maps (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL,\n"
    "  counts INTEGER NOT NULL, since_ms INTEGER NOT NULL, position INTEGER NOT NULL,\n"
    "  game TEXT NOT NULL, seats INTEGER NOT NULL, worst_score REAL NOT NULL,\n"
    "  UNIQUE (name, fingerprint));\n"
    "CREATE TABLE IF NOT EXISTS seeds (\n"
    "  map_name TEXT NOT NULL, seed INTEGER NOT NULL,\n"
    "  PRIMARY KEY (map_name, seed)) WITHOUT ROWID;\n"
    "CREATE TABLE IF NOT EXISTS teams (name TEXT PRIMARY KEY, token_hash TEXT NOT NULL);\n"
    "ALTER TABLE teams ADD turnout INTEGER NOT NULL DEFAULT 0;\n"
    "CREATE TABLE settings (\n"
    "  name TEXT PRIMARY KEY, value TEXT NOT NULL, since_ms INTEGER NOT NULL) WITHOUT ROWID;\n"
    "CREATE TABLE IF NOT EXISTS terms (\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1), seed INTEGER NOT NULL, seeds INTEGER NOT NULL,\n"
    "  attempts INTEGER NOT NULL, connections INTEGER NOT NULL, closed INTEGER NOT NULL);\n"
    "CREATE TABLE trials (\n"
    "  map INTEGER NOT NULL, seed INTEGER NOT NULL, first_entry INTEGER NOT NULL,\n"
    "  second_entry INTEGER NOT NULL, attempt INTEGER NOT NULL, id INTEGER NOT NULL,\n"
    "  runs INTEGER NOT NULL, delayed INTEGER NOT NULL, ended_ms INTEGER NOT NULL,\n"
    "  recording TEXT, relative_recording TEXT,\n"
    "  PRIMARY KEY (map, seed, first_entry, second_entry, attempt)) WITHOUT ROWID;\n"
    "CREATE TABLE seats (\n"
    "  trial INTEGER NOT NULL, seat INTEGER NOT NULL, entry INTEGER NOT NULL,\n"
    "  score REAL NOT NULL, failures TEXT NOT NULL, fault TEXT, cpu_s REAL,\n"
    "  runs_json TEXT NOT NULL, log TEXT, runs_crc INTEGER NOT NULL, PRIMARY KEY (trial, seat));\n"
    "CREATE INDEX seats_for_standings ON seats (\n"
    "  trial, seat, entry, score, failures, fault, runs_crc);\n"
    "CREATE TABLE season (\n"
    "  id INTEGER PRIMARY KEY CHECK (id = 1), until_ms INTEGER NOT NULL,\n"
    "  final_rounds INTEGER NOT NULL, all_versions INTEGER NOT NULL, finished INTEGER NOT NULL,\n"
    "  served_until_ms INTEGER NOT NULL DEFAULT 0);\n"
    "CREATE TABLE season_maps (map INTEGER PRIMARY KEY, stage INTEGER NOT NULL);\n"
    "CREATE TABLE rungs (entry INTEGER PRIMARY KEY);\n"
    "CREATE TABLE submissions (\n"
    "  id INTEGER PRIMARY KEY, team TEXT NOT NULL, version INTEGER NOT NULL, file TEXT NOT NULL,\n"
    "  bytes INTEGER NOT NULL, sent_ms INTEGER NOT NULL, state TEXT NOT NULL,\n"
    "  entry INTEGER NOT NULL, check_trial INTEGER NOT NULL, log TEXT NOT NULL,\n"
    "  UNIQUE (team, version));\n"
    "CREATE VIEW results AS SELECT\n"
    "  map, seed, entry, iif(seat, first_entry, second_entry) AS opponent, seat, attempt, score,\n"
    "  runs, failures, fault, delayed, ended_ms, cpu_s, recording, runs_json, log\n"
    "  FROM trials CROSS JOIN seats ON trial = id;\n";

/* Version 1 had a row for each seat in one table, and only rules version 1 was played into it. */
static const char set_aside_version_1[] = "ALTER TABLE results RENAME TO old_results";
static const char copy_version_1[] =
    "INSERT INTO trials SELECT map, seed, entry, opponent, attempt,\n"
    "  row_number() OVER (ORDER BY map, seed, entry, opponent, attempt),\n"
    "  runs, delayed, ended_ms, recording, NULL FROM old_results WHERE seat = 0;\n"
    "INSERT INTO seats SELECT id, seat, entry, score, failures, fault, cpu_s, runs_json, log,\n"
    "  crc32(runs_json) FROM old_results CROSS JOIN trials USING (map, seed, attempt)\n"
    "  WHERE first_entry = iif(seat, opponent, entry)\n"
    "  AND second_entry = iif(seat, entry, opponent);\n"
    "DROP TABLE old_results;\n"
    "INSERT OR IGNORE INTO rules SELECT game || '" RULES_VERSION_SUFFIX "', '1' FROM maps;\n";

int64_t schema_version(Store *store) {
  enum { TABLES, APPLICATION, VERSION };
  int64_t version = 0;
  sqlite3_stmt *row = query_start(store,
                                  "SELECT (SELECT count(*) FROM sqlite_master), * "
                                  "FROM pragma_application_id, pragma_user_version",
                                  "");
  while (query_next(store, row)) {
    int application = sqlite3_column_int(row, APPLICATION);
    if (!application && !sqlite3_column_int(row, TABLES))
      continue;
    version = sqlite3_column_int64(row, VERSION);
    if (application != STORE_APPLICATION_ID || version < 1)
      query_fail(store, "this is not a results store");
  }
  if (version > STORE_VERSION)
    query_fail(store,
               "this store has schema version %" PRId64 ", and this Syrtis reads up to version %d; "
               "use a later Syrtis",
               version, STORE_VERSION);
  return version;
}

static void crc32_function(sqlite3_context *call, int count, sqlite3_value **arguments) {
  (void)count;
  const char *text = (const char *)sqlite3_value_text(arguments[0]);
  sqlite3_result_int64(call, twins_crc(span_of(text ? text : "")));
}

void schema_upgrade(Store *store) {
  if (store->failed)
    return;
  sqlite3_create_function(store->database, "crc32", 1, SQLITE_UTF8, NULL, crc32_function, NULL,
                          NULL);
  query_script(store, "BEGIN IMMEDIATE");
  /* Another process may have been quicker. */
  int64_t version = schema_version(store);
  if (version == 1)
    query_script(store, set_aside_version_1);
  if (version < STORE_VERSION)
    query_script(store, tables);
  if (version == 1)
    query_script(store, copy_version_1);
  char *marks = alloc_format("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                             STORE_APPLICATION_ID, STORE_VERSION);
  query_script(store, marks);
  free(marks);
}
