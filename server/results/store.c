#include "common/base/alloc.h"
#include "common/base/strings.h"
#include "server/maps/map_source.h"
#include "server/results/trial_rows.h"
#include "server/results/twins.h"

#include <math.h>

bool store_agree(Store *store, const char *rule, const char *value, Error *error) {
  store_begin(store);
  QUERY(store, "INSERT OR IGNORE INTO rules VALUES (?1, ?2)", "ss", rule, value);
  sqlite3_stmt *other = query_start(
      store, "SELECT value FROM rules WHERE name = ?1 AND value != ?2", "ss", rule, value);
  while (query_next(store, other))
    query_fail(store,
               "its results were played under other rules (%s: %s, not %s); use the same rules or "
               "another store",
               rule, query_text(other, 0), value);
  return store_end(store, true, error);
}

bool store_agree_number(Store *store, const char *rule, double value, Error *error) {
  char *text = alloc_format("%.15g", value);
  bool ok = store_agree(store, rule, text, error);
  free(text);
  return ok;
}

#define DIFFERS_FROM_LAST_VERSION(table)                                                           \
  "SELECT fingerprint != ?2 FROM " table                                                           \
  " WHERE name = ?1 ORDER BY counts DESC, since_ms DESC LIMIT 1"
#define RETIRE_OTHER_VERSIONS(table)                                                               \
  "UPDATE " table " SET counts = 0, since_ms = ?3 WHERE name = ?1 AND fingerprint != ?2 AND "      \
  "counts"
#define RESTORE_VERSION                                                                            \
  " ON CONFLICT (name, fingerprint) DO UPDATE SET counts = 1, since_ms = iif(counts, since_ms, "   \
  "?3)"

bool store_enrol_entry(Store *store, const char *name, const char *fingerprint, Enrolled *enrolled,
                       Error *error) {
  store_begin(store);
  enrolled->changed = QUERY(store, DIFFERS_FROM_LAST_VERSION("entries"), "ss", name, fingerprint);
  QUERY(store, RETIRE_OTHER_VERSIONS("entries"), "ssi", name, fingerprint, query_now_ms());
  enrolled->id = QUERY(
      store, "INSERT INTO entries VALUES (NULL, ?1, ?2, 1, ?3)" RESTORE_VERSION " RETURNING id",
      "ssi", name, fingerprint, query_now_ms());
  return store_end(store, true, error);
}

/* That of a bot that never starts. */
static double worst_trial_score(const Map *map) {
  if (!map->game->trial_score)
    return map->facts.worst_score * map->facts.runs;
  RunResult *runs = NEW(RunResult, (size_t)map->facts.runs);
  for (int run = 0; run < map->facts.runs; run++)
    runs[run] = (RunResult){.outcome = FAULT_NO_START, .score = map->facts.worst_score};
  double score = map->game->trial_score(runs, map->facts.runs);
  free(runs);
  return score;
}

bool store_enrol_map(Store *store, const Map *map, size_t position, Enrolled *enrolled,
                     Error *error) {
  store_begin(store);
  Fingerprint fingerprint = map_fingerprint(map);
  enrolled->changed =
      QUERY(store, DIFFERS_FROM_LAST_VERSION("maps"), "ss", map->name, fingerprint.hex);
  QUERY(store, RETIRE_OTHER_VERSIONS("maps"), "ssi", map->name, fingerprint.hex, query_now_ms());
  enrolled->id =
      QUERY(store,
            "INSERT INTO maps VALUES (NULL, ?1, ?2, 1, ?3, ?4, ?5, ?6, ?7)" RESTORE_VERSION
            ", position = ?4 RETURNING id",
            "ssiisid", map->name, fingerprint.hex, query_now_ms(), (int64_t)position,
            map->game->name, (int64_t)map->facts.seats, worst_trial_score(map));
  return store_end(store, true, error);
}

bool store_enrol_seed(Store *store, const Map *map, uint64_t seed, Error *error) {
  QUERY(store, "INSERT OR IGNORE INTO seeds VALUES (?, ?)", "si", map->name, (int64_t)seed);
  return query_ok(store, error);
}

bool store_compare_maps(Store *store, Map *const *maps, size_t count, Text *differing,
                        Error *error) {
  Strings given = {0};
  for (size_t i = 0; i < count; i++) {
    strings_add(&given, maps[i]->name);
    if (!QUERY(store, "SELECT counts FROM maps WHERE name = ? AND fingerprint = ?", "ss",
               maps[i]->name, map_fingerprint(maps[i]).hex))
      text_add_listed(differing, maps[i]->name);
  }
  sqlite3_stmt *row =
      query_start(store, "SELECT name FROM maps WHERE counts ORDER BY position", "");
  bool has_maps = false;
  for (; query_next(store, row); has_maps = true)
    if (!strings_have(&given, query_text(row, 0)))
      text_add_listed(differing, query_text(row, 0));
  if (!has_maps)
    text_truncate(differing, 0);
  strings_free(&given);
  return query_ok(store, error);
}

bool store_withdraw_all(Store *store, Error *error) {
  store_begin(store);
  QUERY(store, "UPDATE entries SET counts = 0, since_ms = ?1 WHERE counts", "i", query_now_ms());
  QUERY(store, "UPDATE maps SET counts = 0, since_ms = ?1 WHERE counts", "i", query_now_ms());
  QUERY(store, "DELETE FROM seeds", "");
  return store_end(store, true, error);
}

/* SQLite's clients expect text to be UTF-8, which a bot's output need not be. */
static void add_as_utf8(Text *out, Span bytes) {
  while (bytes.length) {
    size_t valid = span_utf8_length(bytes);
    text_add_span(out, (Span){bytes.data, valid});
    if (valid < bytes.length)
      text_add_char(out, '?');
    valid += valid < bytes.length;
    bytes = (Span){bytes.data + valid, bytes.length - valid};
  }
}

static void add_seat(Store *store, const StoredTrial *trial, int64_t id, int seat) {
  const SeatResult *result = trial->seats[seat];
  Text failures = {0};
  Text runs = {0};
  Text fault = {0};
  Text log = {0};
  for (int run = 0; run < trial->map->facts.runs; run++)
    if (!result->runs[run].success)
      text_put_word(&failures, result->runs[run].outcome);
  result_add_runs_json(&runs, result, trial->map->facts.runs);
  if (result->fault) {
    Span whole = trial->logs[seat];
    size_t skipped = whole.length > STORED_LOG_LIMIT ? whole.length - STORED_LOG_LIMIT : 0;
    if (whole.length)
      add_as_utf8(&log, (Span){whole.data + skipped, whole.length - skipped});
    add_as_utf8(&fault, span_of(result->fault->reason));
  }
  QUERY(store, INSERT_SEAT, "iiidssdssi", id, (int64_t)seat, trial->key.entries[seat],
        result->score, text_string(&failures), result->fault ? text_string(&fault) : NULL,
        result->cpu_s < 0 ? NAN : result->cpu_s, runs.data, log.data, twins_crc(text_span(&runs)));
  text_free(&failures);
  text_free(&runs);
  text_free(&fault);
  text_free(&log);
}

int64_t store_next_trial_id(Store *store) {
  return QUERY(store, "SELECT max(trial) FROM seats", "") + 1;
}

void store_remove_trial(Store *store, const TrialKey *key) {
  QUERY(store, "DELETE FROM seats WHERE trial = (SELECT id FROM trials WHERE " HAS_KEY ")", "iiiii",
        KEY_VALUES(key));
  QUERY(store, "DELETE FROM trials WHERE " HAS_KEY, "iiiii", KEY_VALUES(key));
}

/* Both are resolved. */
static char *path_from_folder(const char *folder, const char *path) {
  size_t shared = strcmp(folder, "/") ? strlen(folder) : 0;
  Text relative = {0};
  while (shared && (strncmp(folder, path, shared) != 0 || path[shared] != '/')) {
    shared = (size_t)((const char *)memrchr(folder, '/', shared) - folder);
    text_add(&relative, "../");
  }
  text_add(&relative, path + shared + (path[shared] == '/'));
  return relative.data;
}

bool store_insert_trial(Store *store, const TrialKey *key, const TrialRow *row) {
  char *relative = row->recording ? path_from_folder(store->folder, row->recording) : NULL;
  QUERY(store, "INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "iiiiiiiiiss", KEY_VALUES(key), row->id, row->runs, row->delayed, row->ended_ms,
        row->recording, relative);
  free(relative);
  return sqlite3_changes(store->database);
}

char *store_find_recording(const Store *store, sqlite3_stmt *row, int column) {
  if (sqlite3_column_type(row, column) == SQLITE_NULL)
    return NULL;
  char *beside = alloc_format("%s/%s", store->folder, query_text(row, column + 1));
  char *found = *query_text(row, column + 1) ? realpath(beside, NULL) : NULL;
  free(beside);
  return found ? found : alloc_string(query_text(row, column));
}

bool store_add_trial(Store *store, const StoredTrial *trial, Error *error) {
  store_begin(store);
  int64_t id = store_next_trial_id(store);
  TrialKey key = trial->key;
  if (key.attempt == NEXT_ATTEMPT)
    key.attempt = QUERY(store,
                        "SELECT max(attempt) + 1 FROM trials "
                        "WHERE map = ? AND seed = ? AND first_entry = ? AND second_entry = ?",
                        "iiii", key.map, (int64_t)key.seed, key.entries[0], key.entries[1]);
  else
    store_remove_trial(store, &key);
  char *recording = trial->recording ? realpath(trial->recording, NULL) : NULL;
  store_insert_trial(
      store, &key,
      &(TrialRow){id, trial->map->facts.runs, trial->delayed, query_now_ms(), recording});
  free(recording);
  for (int seat = 0; seat < trial->map->facts.seats; seat++)
    add_seat(store, trial, id, seat);
  return store_end(store, true, error);
}

bool store_find_trial(Store *store, const TrialKey *key, TrialState *state, Error *error) {
  *state = (TrialState){0};
  sqlite3_stmt *row = query_start(
      store,
      "SELECT fault IS NOT NULL, delayed FROM trials CROSS JOIN seats ON trial = id WHERE " HAS_KEY,
      "iiiii", KEY_VALUES(key));
  while (query_next(store, row)) {
    state->played = true;
    state->faulty |= sqlite3_column_int(row, 0);
    state->delayed |= sqlite3_column_int(row, 1);
  }
  return query_ok(store, error);
}
