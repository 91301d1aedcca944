/* The results that count, one by one. */
#pragma once

#include "server/results/standings.h"

/* Strings are valid during the visit. False, with an error, to stop. */
typedef bool ResultVisitor(void *context, const ResultLine *result, Error *error);

/* By map and seed, and then by name. Where the standings are concealed, each has its map's stand-in
 * name and seed 0, and no reason, log or recording. */
bool store_visit_results(Store *store, const Standings *standings, ResultVisitor *visit,
                         void *context, Error *error);
