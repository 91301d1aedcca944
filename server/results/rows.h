/* The results that count, one by one. */
#pragma once

#include "server/results/store.h"

/* Strings are valid during the visit. False, with an error, to stop. */
typedef bool ResultVisitor(void *context, const ResultLine *result, Error *error);

/* By map and seed, and then by name. */
bool store_visit_results(Store *store, ResultVisitor *visit, void *context, Error *error);
