/* The results of the entries and maps in the standings, one by one. */
#pragma once

#include "server/results/standings.h"

typedef struct StoredResult {
  ResultLine line;
  const Standing *standing;
  int64_t seed_number; /* among its map's seeds, from 1 */
  Verdict verdict;     /* if it had an opponent */
  int64_t attempts;    /* of this entry on this map and seed */
  bool counts;         /* it is the best of those, and the earliest of equals */
} StoredResult;

/* Strings are valid during the visit. False, with an error, to stop. */
typedef bool ResultVisitor(void *context, const StoredResult *result, Error *error);

/* Visits the results of `only`, or of all if that is NULL: by map and seed, and then by name. Where
 * the standings are concealed, each has its map's stand-in name and seed 0, and no recording. It
 * then has no reason or log either, unless it could not be installed, and so saw no map. */
bool store_visit_results(Store *store, const Standings *standings, const Standing *only,
                         ResultVisitor *visit, void *context, Error *error);
