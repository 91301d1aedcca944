/* The store's tables, and the way to them from each earlier version. */
#pragma once

#include "server/results/query.h"

/* 0 for a file that holds nothing yet. Fails the store for any other file, or a later version. */
int64_t schema_version(Store *store);

/* In one transaction, so that a kill leaves the store either as it was or up to date. */
void schema_upgrade(Store *store);
