#include "server/results/settings.h"

#include "server/results/query.h"

/* A default is written too, dated 0, so that it holds once the contest is final, and loses to any
 * choice in a merge. */
static void keep(Store *store, const char *name, const char *value, const char *usual) {
  if (value && QUERY(store, "SELECT closed FROM terms", "") &&
      QUERY(store, "SELECT value != ?2 FROM settings WHERE name = ?1", "ss", name, value))
    query_fail(store, "the round is closed, so its %s can no longer change", name);
  if (value)
    QUERY(store,
          "INSERT INTO settings VALUES (?1, ?2, ?3) "
          "ON CONFLICT DO UPDATE SET value = ?2, since_ms = ?3 WHERE value != ?2",
          "ssi", name, value, query_now_ms());
  else
    QUERY(store,
          "INSERT OR IGNORE INTO settings SELECT ?, ?, 0 WHERE NOT EXISTS (SELECT * FROM terms "
          "WHERE closed)",
          "ss", name, usual);
}

bool settings_keep_presentation(Store *store, const Presentation *given, Error *error) {
  const char *ranking = given->by_place ? RANKING_BY_PLACE : given->by_score ? "score" : NULL;
  store_begin(store);
  keep(store, TITLE_SETTING, given->title, "");
  keep(store, RANKING_SETTING, ranking, "score");
  return store_end(store, true, error);
}

static bool read_seed(Store *store, sqlite3_stmt *row, Seed *seed, Error *error) {
  *seed = (Seed){0};
  while (query_next(store, row))
    *seed = (Seed){(uint64_t)sqlite3_column_int64(row, 0), true};
  return query_ok(store, error);
}

bool settings_secret_seed(Store *store, Seed *seed, Error *error) {
  return read_seed(
      store, query_start(store, "SELECT value FROM settings WHERE name = '" SEED_SETTING "'", ""),
      seed, error);
}

bool settings_keep_secret_seed(Store *store, uint64_t seed, Error *error) {
  store_begin(store);
  store_make_private(store);
  QUERY(store, "INSERT INTO settings VALUES ('" SEED_SETTING "', ?, ?)", "ii", (int64_t)seed,
        query_now_ms());
  return store_end(store, true, error);
}

/* Seeds are stored as signed numbers, so the negative ones are the highest. */
bool settings_first_seed(Store *store, const char *map, Seed *seed, Error *error) {
  return read_seed(store,
                   query_start(
                       store,
                       "SELECT seed FROM seeds WHERE map_name = ? ORDER BY seed < 0, seed LIMIT 1",
                       "s", map),
                   seed, error) &&
         (seed->given ||
          read_seed(
              store,
              query_start(store, "SELECT seed FROM seeds ORDER BY seed < 0, seed LIMIT 1", ""),
              seed, error));
}
