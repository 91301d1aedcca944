/* Parts of what a game's `describe` adds to the report of `map check`. */
#pragma once

#include <cjson/cJSON.h>

/* Appends an empty object to an array, and gives it. */
cJSON *report_add_row(cJSON *table);
/* Adds a number, rounded. INFINITY is "none", and NAN is "unknown". */
void report_add_tenths(cJSON *object, const char *key, double value);
/* Appends a string to an array, and takes it over. */
void report_add_warning(cJSON *warnings, char *warning);
