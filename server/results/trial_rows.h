/* The SQL on `trials` and `seats` that storing, merging and reading share. */
#pragma once

#include "server/results/query.h"

#define INSERT_SEAT "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"

/* Those of the map with this name. */
#define SELECT_SEEDS "SELECT seed FROM seeds WHERE map_name = ? ORDER BY seed"

/* A condition, and the five arguments that go with it. */
#define HAS_KEY "map = ?1 AND seed = ?2 AND first_entry = ?3 AND second_entry = ?4 AND attempt = ?5"
#define KEY_VALUES(key)                                                                            \
  (key)->map, (int64_t)(key)->seed, (key)->entries[0], (key)->entries[1], (key)->attempt

/* Ids rise in the order in which trials are stored. */
int64_t store_next_trial_id(Store *store);
void store_remove_trial(Store *store, const TrialKey *key);

typedef struct TrialRow {
  int64_t id, runs, delayed, ended_ms;
  const char *recording; /* a resolved path, or NULL */
} TrialRow;

/* False if there is one with this key. */
bool store_insert_trial(Store *store, const TrialKey *key, const TrialRow *row);

/* From `recording` at `column`, and `relative_recording` after it: where the file lies as seen from
 * the store, since the two may have moved together, or else where it was written. NULL for a trial
 * without one. The caller frees it. */
char *store_find_recording(const Store *store, sqlite3_stmt *row, int column);
