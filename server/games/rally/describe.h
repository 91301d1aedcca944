/* What `map check` says of a rally map. */
#pragma once

#include "server/games/game.h"

void rally_describe(const void *map, cJSON *report);
