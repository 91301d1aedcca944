#include "server/results/merge.h"

#include "common/base/alloc.h"
#include "server/results/query.h"

/* The columns of `results` that hold an id. */
enum { MAP_COLUMN = 0, ENTRY_COLUMN = 2, OPPONENT_COLUMN = 3 };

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
static void bind_renumbered(sqlite3_stmt *insert, sqlite3_stmt *row, int column,
                            const Renumberings *ids) {
  Renumbering key = {.from = sqlite3_column_int64(row, column)};
  const Renumbering *found =
      ids->count ? bsearch(&key, ids->items, ids->count, sizeof key, by_origin) : NULL;
  sqlite3_bind_int64(insert, column + 1, found ? found->to : 0);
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

#define LATER_WORD_HOLDS                                                                           \
  " ON CONFLICT (name, fingerprint) DO UPDATE SET since_ms = max(since_ms, ?5), "                  \
  "counts = iif((?5, ?4) > (since_ms, counts), ?4, counts) RETURNING id"

static int64_t copy_results(Store *target, Store *source) {
  Renumberings entries =
      copy_versions(target, source, "SELECT * FROM entries ORDER BY id",
                    "INSERT INTO entries VALUES (NULL, ?2, ?3, ?4, ?5)" LATER_WORD_HOLDS);
  Renumberings maps = copy_versions(
      target, source, "SELECT * FROM maps ORDER BY id",
      "INSERT INTO maps VALUES (NULL, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)" LATER_WORD_HOLDS);
  int64_t added = 0;
  for (sqlite3_stmt *row = query_start(source, "SELECT * FROM results", "");
       !target->failed && query_next(source, row);) {
    sqlite3_stmt *insert =
        bind_row(target,
                 "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                 "ON CONFLICT DO UPDATE SET (score, runs, failures, fault, delayed, ended_ms, "
                 "cpu_s, recording, "
                 "runs_json, log) = (?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16) "
                 "WHERE (NOT delayed, ended_ms, score) < (NOT ?11, ?12, ?7)",
                 row);
    if (!insert)
      break;
    bind_renumbered(insert, row, MAP_COLUMN, &maps);
    bind_renumbered(insert, row, ENTRY_COLUMN, &entries);
    bind_renumbered(insert, row, OPPONENT_COLUMN, &entries);
    query_finish(target, insert);
    added += sqlite3_changes(target->database);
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
