/* The keys with which a person drives a rover. */
#pragma once

#include "server/games/game.h"

extern const KeyBinding rover_keys[];
