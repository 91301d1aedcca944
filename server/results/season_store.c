#include "server/results/season_store.h"

#include "common/base/alloc.h"
#include "server/results/query.h"

enum { DEFAULT_FINAL_ROUNDS = 50 };

/* Other contests never look up a trial by its id or its entry, and store faster without these. */
static const char indexes[] = "CREATE INDEX IF NOT EXISTS trials_by_id ON trials (id);"
                              "CREATE INDEX IF NOT EXISTS seats_by_entry ON seats (entry, trial)";

Store *season_store_open(const char *path, Error *error) {
  Store *store = teams_open(path, SEASON_FORMAT, error);
  if (!store)
    return NULL;
  query_script(store, indexes);
  if (season_terms_settle(store, &(SeasonTerms){0}, error))
    return store;
  store_close(store);
  return NULL;
}

static bool read_terms(Store *store, SeasonTerms *terms) {
  enum { UNTIL, ROUNDS, ALL_VERSIONS, CLOSED, FINISHED, SEED };
  *terms = (SeasonTerms){.final_rounds = DEFAULT_FINAL_ROUNDS};
  bool found = false;
  sqlite3_stmt *row = query_start(
      store,
      "SELECT until_ms, final_rounds, all_versions, closed, finished, seed FROM season, terms", "");
  for (; query_next(store, row); found = true)
    *terms = (SeasonTerms){.until_ms = sqlite3_column_int64(row, UNTIL),
                           .final_rounds = sqlite3_column_int64(row, ROUNDS),
                           .all_versions = sqlite3_column_int(row, ALL_VERSIONS),
                           .closed = sqlite3_column_int(row, CLOSED),
                           .finished = sqlite3_column_int(row, FINISHED),
                           .seed = (uint64_t)sqlite3_column_int64(row, SEED)};
  return found;
}

bool store_is_season(Store *store) {
  return read_terms(store, &(SeasonTerms){0});
}

bool season_terms_read(Store *store, SeasonTerms *terms, Error *error) {
  if (!read_terms(store, terms))
    query_fail(store, "this is not the store of a season");
  return query_ok(store, error);
}

bool season_terms_settle(Store *store, SeasonTerms *terms, Error *error) {
  store_begin(store);
  SeasonTerms stored;
  read_terms(store, &stored);
  /* A deadline that has passed is as good as any other that has. */
  if (stored.closed && terms->until_ms <= query_now_ms())
    terms->until_ms = 0;
  SeasonTerms next = {.until_ms = terms->until_ms ? terms->until_ms : stored.until_ms,
                      .final_rounds =
                          terms->final_rounds ? terms->final_rounds : stored.final_rounds,
                      .all_versions = terms->all_versions || stored.all_versions};
  if (stored.closed &&
      (next.until_ms != stored.until_ms || next.final_rounds != stored.final_rounds ||
       next.all_versions != stored.all_versions))
    query_fail(store, "its final has begun, so --until, --final-rounds and --all-versions can no "
                      "longer change");
  QUERY(store,
        "INSERT INTO season VALUES (1, ?1, ?2, ?3, ?4, 0) ON CONFLICT DO UPDATE SET until_ms = ?1, "
        "final_rounds = ?2, all_versions = ?3, finished = ?4",
        "iiii", next.until_ms, next.final_rounds, (int64_t)next.all_versions,
        (int64_t)(terms->finished || stored.finished));
  bool ok = teams_settle_terms(store, &(Terms){.closed = terms->closed}, &(bool){false}, error);
  read_terms(store, terms);
  return store_end(store, ok, error);
}

bool season_note_served_deadline(Store *store, int64_t *until_ms, Error *error) {
  if (*until_ms &&
      !QUERY(store,
             "UPDATE season SET served_until_ms = ?1 WHERE served_until_ms != ?1 RETURNING 1", "i",
             *until_ms))
    *until_ms = 0;
  return query_ok(store, error);
}

bool season_enrol_map(Store *store, const Map *sample, const char *name, SeasonStage stage,
                      int64_t *id, Error *error) {
  static const char *const endings[STAGE_COUNT] = {"", " (unrated)", " (final)"};
  Map named = *sample;
  named.name = alloc_format("%s%s", name, endings[stage]);
  Enrolled enrolled = {0};
  store_begin(store);
  bool ok = store_enrol_map(store, &named, 0, &enrolled, error);
  QUERY(store, "INSERT OR IGNORE INTO season_maps VALUES (?, ?)", "ii", enrolled.id,
        (int64_t)stage);
  free(named.name);
  *id = enrolled.id;
  return store_end(store, ok, error);
}

/* The entry that counts is the team's own, which has no trials. */
bool season_enrol_bot(Store *store, const char *name, const char *fingerprint, int64_t *entry,
                      Error *error) {
  *entry = QUERY(store,
                 "INSERT INTO entries VALUES (NULL, ?, ?, 0, ?) "
                 "ON CONFLICT DO UPDATE SET counts = 0 RETURNING id",
                 "ssi", name, fingerprint, query_now_ms());
  return query_ok(store, error);
}

bool season_set_rungs(Store *store, const int64_t *entries, size_t count, Error *error) {
  store_begin(store);
  bool same = QUERY(store, "SELECT count(*) FROM rungs", "") == (int64_t)count;
  for (size_t i = 0; i < count; i++)
    same = same && QUERY(store, "SELECT count(*) FROM rungs WHERE entry = ?", "i", entries[i]);
  if (!same && QUERY(store, "SELECT closed FROM terms", ""))
    query_fail(store, "its final has begun, and needs the same --bot options and programs to end");
  QUERY(store, "DELETE FROM rungs", "");
  for (size_t i = 0; i < count; i++)
    QUERY(store, "INSERT INTO rungs VALUES (?)", "i", entries[i]);
  return store_end(store, true, error);
}

bool season_check_names(Store *store, Error *error) {
  sqlite3_stmt *row = query_start(store,
                                  "SELECT name FROM rungs JOIN entries ON id = entry "
                                  "JOIN teams USING (name) WHERE token_hash != ''",
                                  "");
  while (query_next(store, row))
    query_fail(store, "a team and a --bot are both called \"%s\"; --bot LABEL=BOT renames a bot",
               query_text(row, 0));
  return query_ok(store, error);
}

int64_t season_now_ms(void) {
  return query_now_ms();
}
