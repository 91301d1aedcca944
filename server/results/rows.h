/* The results that count, one by one. */
#pragma once

#include "server/results/store.h"

/* One seat's. Strings are valid during the visit, and "" where there is none. */
typedef struct StoredResult {
  const char *game, *map, *bot, *opponent;
  uint64_t seed;
  int seat;
  int64_t attempt;
  double score;
  double cpu_s;         /* negative where it is not known */
  const char *failures; /* the outcomes of its failed runs, each followed by a space */
  const char *fault, *log, *recording, *runs_json;
  bool delayed;
} StoredResult;

/* False, with an error, to stop. */
typedef bool ResultVisitor(void *context, const StoredResult *result, Error *error);

/* By map and seed, and then by name. */
bool store_visit_results(Store *store, ResultVisitor *visit, void *context, Error *error);
