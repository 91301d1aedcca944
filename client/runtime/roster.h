/* The list of built-in bots. */
#pragma once

#include "client/runtime/strategy.h"

/* Ends with NULL. */
extern const GameBots *const roster[];

/* A failed look-up gives NULL, and the error lists the names there are. */
const GameBots *roster_game(Span name, Error *error);
const Strategy *roster_strategy(const GameBots *game, const char *name, Error *error);

/* Whether any game has a strategy of that name. */
bool roster_knows(const char *name);
