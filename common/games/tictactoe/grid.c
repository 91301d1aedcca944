#include "common/games/tictactoe/grid.h"

#include "common/base/alloc.h"

static int lead_of_x(const Grid *grid) {
  int lead = 0;
  for (int cell = 0; cell < GRID_CELLS; cell++)
    lead += (grid->cells[cell] == 'X') - (grid->cells[cell] == 'O');
  return lead;
}

bool grid_parse(Span text, Grid *grid, Error *error) {
  *grid = (Grid){{0}};
  if (text.length == GRID_CELLS)
    memcpy(grid->cells, text.data, GRID_CELLS);
  if (strspn(grid->cells, "XO.") != GRID_CELLS)
    return FAIL(error, "a board is nine of X, O and \".\", not %s", span_quote(text).text);
  if (lead_of_x(grid) != 0 && lead_of_x(grid) != 1)
    return FAIL(error, "X moves first, so it has as many marks as O or one more");
  return true;
}

char grid_mover(const Grid *grid) {
  return lead_of_x(grid) ? 'O' : 'X';
}

Grid grid_after(Grid grid, int cell) {
  grid.cells[cell] = grid_mover(&grid);
  return grid;
}

const int *grid_line(const Grid *grid) {
  static const int lines[][GRID_SIDE] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                         {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    char mark = grid->cells[lines[i][0]];
    if (mark != '.' && mark == grid->cells[lines[i][1]] && mark == grid->cells[lines[i][2]])
      return lines[i];
  }
  return NULL;
}

bool grid_over(const Grid *grid) {
  return grid_line(grid) || !strchr(grid->cells, '.');
}

static int best_score(const Grid *grid, GridMemory *memory) {
  if (grid_over(grid))
    return grid_line(grid) ? GRID_LOSS : GRID_DRAW;
  int best = GRID_LOSS;
  for (int cell = 0; cell < GRID_CELLS; cell++) {
    if (grid->cells[cell] != '.')
      continue;
    Grid next = grid_after(*grid, cell);
    int score = GRID_LOSS - grid_score(&next, memory);
    best = score < best ? score : best;
  }
  return best;
}

int grid_score(const Grid *grid, GridMemory *memory) {
  int position = 0;
  for (int cell = 0; cell < GRID_CELLS; cell++)
    position = 3 * position + (grid->cells[cell] == 'X') + 2 * (grid->cells[cell] == 'O');
  if (!memory->score_plus_one[position])
    memory->score_plus_one[position] = best_score(grid, memory) + 1;
  return memory->score_plus_one[position] - 1;
}
