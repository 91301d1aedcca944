/* A tic-tac-toe position, and what it is worth with best play. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

enum { GRID_SIDE = 3, GRID_CELLS = 9, GRID_POSITIONS = 19683 /* 3 to the 9th */ };

/* A game's score for one player. */
enum { GRID_WIN, GRID_DRAW, GRID_LOSS };

typedef struct Grid {
  char cells[GRID_CELLS + 1]; /* 'X', 'O' or '.', row by row from the top; terminated */
} Grid;

/* Fails unless X, moving first, has as many marks as O or one more. */
bool grid_parse(Span text, Grid *grid, Error *error);

char grid_mover(const Grid *grid);
Grid grid_after(Grid grid, int cell);

/* The three cells of a finished line, or NULL. */
const int *grid_line(const Grid *grid);
bool grid_over(const Grid *grid);

/* {0} knows nothing yet. */
typedef struct GridMemory {
  uint8_t score_plus_one[GRID_POSITIONS];
} GridMemory;

/* Minimax: the mover's score when both play their best. */
int grid_score(const Grid *grid, GridMemory *memory);
