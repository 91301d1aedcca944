/* Joins stores. The outcome depends neither on their order nor on how often each is merged. */
#pragma once

#include "common/base/options.h"
#include "server/results/store.h"

/* Adds all of them to `target`, or none. Of a trial that two stores hold, the later play is kept.
 * Fails if their rules or secret seeds differ, or if they hold different entries or maps under one
 * name. A hosted round can only be copied, alone, into an empty store. `added`
 * counts the results that were new or later. */
bool store_merge(Store *target, const StringList *paths, int64_t *added, Error *error);
