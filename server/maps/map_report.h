/* What `map check` says of a map. */
#pragma once

#include "server/games/map.h"

/* Lines for people, or one line of JSON. */
void map_report(const Map *map, bool json, Text *out);
