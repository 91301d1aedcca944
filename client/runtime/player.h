/* Plays one trial with a built-in strategy: the server's bytes go in, commands come out. */
#pragma once

#include "client/runtime/strategy.h"

typedef struct Player {
  const char *strategy_name;
  Link link; /* the caller sets `drawing`, `seed` and `effort`, and sends and empties `out` */
  const GameBots *game;
  const Strategy *strategy; /* found by its name, unless the caller sets it */
  void *bot;                /* made by the strategy, unless the caller hands one over */
  Text unfinished;
  char last_kind; /* the first letter of the last message */
} Player;

/* Takes bytes cut anywhere. The first message picks the game. */
bool player_receive(Player *player, Span bytes, Error *error);

/* Whether the server could rightly close the connection here. */
bool player_between_runs(const Player *player);

void player_free(Player *player);
