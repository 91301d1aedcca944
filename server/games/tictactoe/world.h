/* A tic-tac-toe trial. The first seat plays X. */
#pragma once

#include "common/games/tictactoe/grid.h"
#include "server/games/turns.h"

typedef struct TicTacToe {
  Turns turns;
  const Grid *start;
  Grid grid;
} TicTacToe;

void tictactoe_draw_backdrop(const void *map, Scene *scene);
void tictactoe_draw_frame(const void *opaque, Scene *scene);
