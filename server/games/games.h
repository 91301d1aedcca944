/* The list of games. */
#pragma once

#include "server/games/game.h"

/* Ends with NULL. */
extern const Game *const games[];

/* A failed look-up gives NULL, and the error lists the names there are. */
const Game *game_named(const char *name, Error *error);
/* A NULL name gives the default. */
const Rules *game_rules(const Game *game, const char *name, Error *error);
const MapStyle *game_style(const Game *game, const char *name, Error *error);
const Importer *game_importer(const char *format, Error *error);
const Dialect *game_dialect(const char *name, Error *error);

/* Adds the member "keys" to an open JSON object. */
void game_write_keys(Text *out, const Game *game);
