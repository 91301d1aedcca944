#include "server/results/merge.h"

#include "common/base/alloc.h"
#include "server/results/season_store.h"
#include "server/results/settings.h"
#include "server/results/trial_rows.h"

/* The columns of a trial, and then those of one of its seats. */
enum { MAP, SEED, FIRST_ENTRY, SECOND_ENTRY, ATTEMPT, ID, RUNS, DELAYED, ENDED, RECORDING };
enum { TRIAL = RECORDING + 2, SEAT, ENTRY, SCORE };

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

static bool is_later_play(Store *target, const TrialKey *key, sqlite3_stmt *row) {
  return QUERY(target,
               "SELECT (NOT delayed, ended_ms, score) < (NOT ?6, ?7, ?8) "
               "FROM trials CROSS JOIN seats ON trial = id AND seat = 0 WHERE " HAS_KEY,
               "iiiiiiid", KEY_VALUES(key), sqlite3_column_int64(row, DELAYED),
               sqlite3_column_int64(row, ENDED), sqlite3_column_double(row, SCORE));
}

/* `row` is that of its first seat. False if the target has a play of it that is no older. */
static bool copy_trial(Store *target, const Store *source, const TrialKey *key, int64_t id,
                       sqlite3_stmt *row) {
  char *recording = store_find_recording(source, row, RECORDING);
  TrialRow trial = {id, sqlite3_column_int64(row, RUNS), sqlite3_column_int64(row, DELAYED),
                    sqlite3_column_int64(row, ENDED), recording};
  bool taken = store_insert_trial(target, key, &trial);
  if (!taken && is_later_play(target, key, row)) {
    store_remove_trial(target, key);
    taken = store_insert_trial(target, key, &trial);
  }
  free(recording);
  return taken;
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
      taken = copy_trial(target, source, &key, id, row);
    }
    if (taken)
      copy_seat(target, id, renumbered(row, ENTRY, &entries), row);
    added += taken;
  }
  free(entries.items);
  free(maps.items);
  return added;
}

static void copy_rows(Store *target, Store *source, const char *select, const char *insert) {
  for (sqlite3_stmt *row = query_start(source, select, ""); query_next(source, row);)
    query_finish(target, bind_row(target, insert, row));
}

static bool is_hosted(Store *store) {
  return QUERY(store,
               "SELECT value = '" HOSTED_FORMAT "' FROM rules WHERE name = '" FORMAT_RULE "'", "");
}

/* Two hosted stores would each have allowed a team all its attempts, and may disagree on tokens. */
static bool check_hosting(Store *target, Store *source, Error *error) {
  if (store_is_season(source) || store_is_season(target))
    return FAIL(error, "a season cannot be merged; copy its store and the folder beside it");
  bool is_used =
      QUERY(target, "SELECT EXISTS (SELECT * FROM rules) OR EXISTS (SELECT * FROM settings)", "");
  if (is_used && (is_hosted(source) || is_hosted(target)))
    return FAIL(error,
                "a hosted round can be copied into a new store, but not joined with another");
  if (is_hosted(source))
    store_make_private(target);
  return true;
}

/* With two seeds, each entry would lack the trials that the other store's entries played. */
static bool check_secret_seeds(Store *target, Store *source, Error *error) {
  Seed own, other;
  if (!settings_secret_seed(target, &own, error) || !settings_secret_seed(source, &other, error))
    return false;
  if (other.given && !own.given)
    store_make_private(target);
  return !own.given || !other.given || own.value == other.value ||
         FAIL(error, "it drew another secret seed; stores that are to be merged start as copies of "
                     "one store, or as shards of the same entries and maps, or with a --seed");
}

static bool copy_store(Store *target, Store *source, int64_t *added, Error *error) {
  /* One snapshot, though its shard may still be playing. */
  query_script(source, "BEGIN");
  bool ok = check_hosting(target, source, error);
  sqlite3_stmt *row = query_start(source, "SELECT * FROM rules", "");
  while (query_next(source, row))
    ok = ok && store_agree(target, query_text(row, 0), query_text(row, 1), error);
  if (!ok || !check_secret_seeds(target, source, error)) {
    error_prefix(error, "cannot merge %s", source->path);
    return false;
  }
  copy_rows(target, source, "SELECT * FROM seeds", "INSERT OR IGNORE INTO seeds VALUES (?, ?)");
  copy_rows(target, source, "SELECT * FROM teams", "INSERT INTO teams VALUES (?, ?, ?)");
  copy_rows(target, source, "SELECT * FROM terms", "INSERT INTO terms VALUES (?, ?, ?, ?, ?, ?)");
  copy_rows(target, source, "SELECT * FROM settings",
            "INSERT INTO settings VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
            "SET value = ?2, since_ms = ?3 WHERE (?3, ?2) > (since_ms, value)");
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
