/* What `map check` says of a rover map. */
#pragma once

#include <cjson/cJSON.h>

void rover_describe(const void *map, cJSON *report);

/* Adds a number to a report, rounded. INFINITY is "none", and NAN is "unknown". */
void rover_report_tenths(cJSON *object, const char *key, double value);
