/* Finds a way to clear a board: for the champion, and for `map check`. */
#pragma once

#include "common/games/garden/board.h"

typedef struct GardenPlan {
  CellSet moves[GARDEN_CELLS];
  int count;
  int tiles_left;  /* after the moves */
  bool certain;    /* whether the board can be cleared; false if the work ran out first */
  int64_t visited; /* boards */
} GardenPlan;

/* The line that leaves the fewest tiles, of those found within about `work` boards. */
GardenPlan garden_solve(const Board *board, int64_t work);
