/* Moments as people write them. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

/* Reads 2027-03-01T18:00Z as ms since 1970. Seconds are optional. The zone is not: it is Z, or an
 * offset such as +01:00. */
bool timestamp_parse(const char *text, int64_t *ms, Error *error);
