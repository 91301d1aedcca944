#include "server/results/merge.h"

#include "common/base/alloc.h"
#include "server/results/trial_rows.h"

/* The columns of a trial, and then those of one of its seats. */
enum { MAP, SEED, FIRST_ENTRY, SECOND_ENTRY, ATTEMPT, ID, RUNS, DELAYED, ENDED, RECORDING };
enum { TRIAL = RECORDING + 1, SEAT, ENTRY, SCORE };

typedef struct Renumbering {
  int64_t from, to;
} Renumbering;

typedef struct Renumberings {
  Renumbering *items; /* by `from` */
  size_t count, capacity;
} Renumberings;

static int by_origin(const void *left, const void *right) {
  int64_t a = ((const Renumbering *)left)->from;
  int64_t b = ((const Renumbering *)right)->from;
  return (a > b) - (a < b);
}

/* 0, which stands for no opponent, stays 0. */
static int64_t renumbered(sqlite3_stmt *row, int column, const Renumberings *ids) {
  Renumbering key = {.from = sqlite3_column_int64(row, column)};
  const Renumbering *found =
      ids->count ? bsearch(&key, ids->items, ids->count, sizeof key, by_origin) : NULL;
  return found ? found->to : 0;
}

static sqlite3_stmt *bind_row(Store *target, const char *sql, sqlite3_stmt *row) {
  sqlite3_stmt *insert = query_start(target, sql, "");
  for (int column = 0; insert && column < sqlite3_column_count(row); column++)
    sqlite3_bind_value(insert, column + 1, sqlite3_column_value(row, column));
  return insert;
}

/* `select` gives the id first, as ?1, which `insert` leaves out. */
static Renumberings copy_versions(Store *target, Store *source, const char *select,
                                  const char *insert) {
  Renumberings ids = {0};
  for (sqlite3_stmt *row = query_start(source, select, ""); query_next(source, row);) {
    RESERVE(ids.items, ids.capacity, ids.count + 1);
    ids.items[ids.count++] = (Renumbering){sqlite3_column_int64(row, 0),
                                           query_finish(target, bind_row(target, insert, row))};
  }
  return ids;
}

#define KEEP_THE_NEWER                                                                             \
  " ON CONFLICT (name, fingerprint) DO UPDATE SET since_ms = max(since_ms, ?5), "                  \
  "counts = iif((?5, ?4) > (since_ms, counts), ?4, counts) RETURNING id"

static bool insert_trial(Store *target, const TrialKey *key, int64_t id, sqlite3_stmt *row) {
  QUERY(target, INSERT_TRIAL, "iiiiiiiiis", KEY_VALUES(key), id, sqlite3_column_int64(row, RUNS),
        sqlite3_column_int64(row, DELAYED), sqlite3_column_int64(row, ENDED),
        sqlite3_column_text(row, RECORDING));
  return sqlite3_changes(target->database);
}

/* `row` is that of its first seat. False if the target has a play of it that is no older. */
static bool copy_trial(Store *target, const TrialKey *key, int64_t id, sqlite3_stmt *row) {
  if (insert_trial(target, key, id, row))
    return true;
  if (!QUERY(target,
             "SELECT (NOT delayed, ended_ms, score) < (NOT ?6, ?7, ?8) "
             "FROM trials CROSS JOIN seats ON trial = id AND seat = 0 WHERE " HAS_KEY,
             "iiiiiiid", KEY_VALUES(key), sqlite3_column_int64(row, DELAYED),
             sqlite3_column_int64(row, ENDED), sqlite3_column_double(row, SCORE)))
    return false;
  store_remove_trial(target, key);
  return insert_trial(target, key, id, row);
}

static void copy_seat(Store *target, int64_t id, int64_t entry, sqlite3_stmt *row) {
  sqlite3_stmt *insert =
      query_start(target, INSERT_SEAT, "iii", id, sqlite3_column_int64(row, SEAT), entry);
  for (int column = SCORE; insert && column < sqlite3_column_count(row); column++)
    sqlite3_bind_value(insert, column - TRIAL + 1, sqlite3_column_value(row, column));
  query_finish(target, insert);
}

static int64_t copy_results(Store *target, Store *source) {
  Renumberings entries =
      copy_versions(target, source, "SELECT * FROM entries ORDER BY id",
                    "INSERT INTO entries VALUES (NULL, ?2, ?3, ?4, ?5)" KEEP_THE_NEWER);
  Renumberings maps = copy_versions(
      target, source, "SELECT * FROM maps ORDER BY id",
      "INSERT INTO maps VALUES (NULL, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)" KEEP_THE_NEWER);
  int64_t added = 0;
  int64_t id = store_next_trial_id(target);
  bool taken = false;
  sqlite3_stmt *row =
      query_start(source, "SELECT * FROM trials CROSS JOIN seats ON trial = id", "");
  while (!target->failed && query_next(source, row)) {
    if (sqlite3_column_int(row, SEAT) == 0) {
      TrialKey key = {
          renumbered(row, MAP, &maps),
          (uint64_t)sqlite3_column_int64(row, SEED),
          {renumbered(row, FIRST_ENTRY, &entries), renumbered(row, SECOND_ENTRY, &entries)},
          sqlite3_column_int64(row, ATTEMPT)};
      id += taken;
      taken = copy_trial(target, &key, id, row);
    }
    if (taken)
      copy_seat(target, id, renumbered(row, ENTRY, &entries), row);
    added += taken;
  }
  free(entries.items);
  free(maps.items);
  return added;
}

static bool copy_store(Store *target, Store *source, int64_t *added, Error *error) {
  /* One snapshot, though its shard may still be playing. */
  query_script(source, "BEGIN");
  sqlite3_stmt *row = query_start(source, "SELECT * FROM rules", "");
  while (query_next(source, row)) {
    if (!store_agree(target, query_text(row, 0), query_text(row, 1), error)) {
      error_prefix(error, "cannot merge %s", source->path);
      return false;
    }
  }
  for (row = query_start(source, "SELECT * FROM seeds", ""); query_next(source, row);)
    query_finish(target, bind_row(target, "INSERT OR IGNORE INTO seeds VALUES (?, ?)", row));
  *added += copy_results(target, source);
  return query_ok(source, error) && query_ok(target, error);
}

static void refuse_rival_versions(Store *target) {
  sqlite3_stmt *row = query_start(
      target,
      "SELECT 'entry', name FROM entries WHERE counts GROUP BY name HAVING count(*) > 1 UNION ALL "
      "SELECT 'map', name FROM maps WHERE counts GROUP BY name HAVING count(*) > 1",
      "");
  while (query_next(target, row))
    query_fail(target,
               "the %s %s differs between these stores; run the tournament again on each that has "
               "the old one",
               query_text(row, 0), span_quote(span_of(query_text(row, 1))).text);
}

bool store_merge(Store *target, const StringList *paths, int64_t *added, Error *error) {
  *added = 0;
  store_begin(target);
  bool ok = true;
  for (size_t i = 0; ok && i < paths->count; i++) {
    Store *source = store_open(paths->items[i], STORE_READ, error);
    ok = source && copy_store(target, source, added, error);
    store_close(source);
  }
  if (ok)
    refuse_rival_versions(target);
  return store_end(target, ok, error);
}
