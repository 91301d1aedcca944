/* Home, the craters and the boulders, in a grid, so that a look-up costs what is nearby. */
#pragma once

#include "common/games/rover/contact.h"
#include "common/games/rover/messages.h"

typedef struct RoverDisc {
  Vec centre;
  double radius;
  uint32_t index; /* in the terrain's list; for a Martian, in the run's */
  RoverObjectKind kind;
} RoverDisc;

/* {0} is empty. Add discs in the order of telemetry, then index them once. */
typedef struct RoverTerrain {
  RoverDisc *discs;
  size_t count, capacity;
  /* The outermost cells reach to infinity. A disc is copied into each cell that its bounding
   * square meets, and cells follow each other row by row. */
  Vec origin;
  double cell_size, cells_per_metre;
  int columns, rows;
  uint32_t *cell_starts;
  RoverDisc *entries;
} RoverTerrain;

void rover_terrain_add(RoverTerrain *terrain, RoverObjectKind kind, Vec centre, double radius);
void rover_terrain_index(RoverTerrain *terrain);
void rover_terrain_free(RoverTerrain *terrain);

typedef struct RoverCells {
  int left, bottom, right, top;
} RoverCells;

static inline int rover_terrain_line(const RoverTerrain *terrain, double offset, int count) {
  return (int)clamp(offset * terrain->cells_per_metre, 0, count - 1);
}

/* The cells within `margin` of the box that has `a` and `b` as corners. */
static inline RoverCells rover_terrain_cells(const RoverTerrain *terrain, Vec a, Vec b,
                                             double margin) {
  a = vec_sub(a, terrain->origin);
  b = vec_sub(b, terrain->origin);
  return (RoverCells){rover_terrain_line(terrain, lesser(a.x, b.x) - margin, terrain->columns),
                      rover_terrain_line(terrain, lesser(a.y, b.y) - margin, terrain->rows),
                      rover_terrain_line(terrain, greater(a.x, b.x) + margin, terrain->columns),
                      rover_terrain_line(terrain, greater(a.y, b.y) + margin, terrain->rows)};
}

typedef struct RoverNearby {
  const RoverTerrain *terrain;
  RoverCells cells; /* the rows still to come */
  uint32_t next, end;
  const RoverDisc *disc;
} RoverNearby;

/* `for (RoverNearby near = rover_nearby(...); rover_nearby_next(&near);)` sets `near.disc` to
 * every disc within `margin` of the box, and to some others; a disc may come more than once. */
static inline RoverNearby rover_nearby(const RoverTerrain *terrain, Vec a, Vec b, double margin) {
  return (RoverNearby){.terrain = terrain, .cells = rover_terrain_cells(terrain, a, b, margin)};
}

static inline bool rover_nearby_next(RoverNearby *near) {
  while (near->next == near->end) {
    if (near->cells.bottom > near->cells.top)
      return false;
    const uint32_t *row =
        near->terrain->cell_starts + near->cells.bottom++ * near->terrain->columns;
    near->next = row[near->cells.left];
    near->end = row[near->cells.right + 1];
  }
  near->disc = &near->terrain->entries[near->next++];
  return true;
}

/* What is added to the radius of each kind of disc. -INFINITY leaves the kind out. */
typedef struct RoverMargins {
  double home, crater, boulder;
} RoverMargins;

static inline double rover_disc_reach(const RoverDisc *disc, const RoverMargins *margins) {
  return disc->radius + (disc->kind == ROVER_BOULDER  ? margins->boulder
                         : disc->kind == ROVER_CRATER ? margins->crater
                                                      : margins->home);
}

typedef struct RoverHit {
  const RoverDisc *disc; /* NULL if the way is free */
  double fraction;
  int64_t work; /* the number of discs looked at */
} RoverHit;

/* The first disc on the way; of several at once, the first in the list. */
RoverHit rover_terrain_cast(const RoverTerrain *terrain, Vec from, Vec to,
                            const RoverMargins *margins);

RoverClearing rover_terrain_clearing(const RoverTerrain *terrain, double map_size, Vec centre);
