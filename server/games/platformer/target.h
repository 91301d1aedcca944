/* The target of a chase. It takes no notice of the player, so its whole track is laid at once. */
#pragma once

#include "common/games/platformer/level.h"

/* The level's tiles are indexed, and it has no moving parts yet: the target ignores them. */
void platformer_lay_track(Level *level, Spot start, int speed, uint64_t seed);
