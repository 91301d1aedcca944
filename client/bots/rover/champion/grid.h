/* Square cells over the map, numbered row by row from the south-west. */
#pragma once

#include "common/base/geometry.h"

#include <stddef.h>

typedef struct Grid {
  double half; /* of the side of the whole, in metres */
  double cell, per_metre;
  int side; /* in cells */
} Grid;

/* Columns and rows, both ends included. */
typedef struct GridBox {
  int left, right, bottom, top;
} GridBox;

static inline Grid grid_over(double size, double wanted_cell, int most_side) {
  int side = (int)clamp(ceil(size / wanted_cell), 4, most_side);
  return (Grid){size / 2, size / side, side / size, side};
}

static inline size_t grid_count(const Grid *grid) {
  return (size_t)grid->side * (size_t)grid->side;
}

/* The column of an x or the row of a y; outside the map, the nearest. */
static inline int grid_line(const Grid *grid, double coordinate) {
  return (int)clamp((coordinate + grid->half) * grid->per_metre, 0, grid->side - 1);
}

static inline int grid_index(const Grid *grid, Vec point) {
  return grid_line(grid, point.y) * grid->side + grid_line(grid, point.x);
}

static inline Vec grid_centre(const Grid *grid, int column, int row) {
  return (Vec){(column + 0.5) * grid->cell - grid->half, (row + 0.5) * grid->cell - grid->half};
}

static inline GridBox grid_around(const Grid *grid, Vec centre, double reach) {
  return (GridBox){grid_line(grid, centre.x - reach), grid_line(grid, centre.x + reach),
                   grid_line(grid, centre.y - reach), grid_line(grid, centre.y + reach)};
}
