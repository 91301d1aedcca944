/* Where the moving parts and the target will be. Each gives true if it changed the level. */
#pragma once

#include "common/models/platformer/belief.h"

bool platformer_watch_parts(Belief *belief, const Sighting *sighting);
bool platformer_watch_target(Belief *belief, const Sighting *sighting);
