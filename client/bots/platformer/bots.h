/* The platformer's built-in bots. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy platformer_champion;
extern const Strategy platformer_grid;
