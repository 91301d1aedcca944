/* What `map check` says of a rover map. */
#pragma once

#include <cjson/cJSON.h>

void rover_describe(const void *map, cJSON *report);
