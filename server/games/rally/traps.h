/* The mistakes that `check-bot` looks for in a rally's bot. */
#pragma once

#include "server/games/checks.h"

extern const GameTrap rally_traps[];
