#include "server/games/rover/terrain.h"

#include "common/base/alloc.h"

enum {
  COPIES_PER_DISC = 6, /* on average; cells grow until the grid holds no more */
  CELLS_PER_PIECE = 3, /* a cast goes piece by piece, so that it can stop at the first hit */
  PIECE_LIMIT = 256,
};

void rover_terrain_add(RoverTerrain *terrain, RoverObjectKind kind, Vec centre, double radius) {
  RESERVE(terrain->discs, terrain->capacity, terrain->count + 1);
  terrain->discs[terrain->count] = (RoverDisc){centre, radius, (uint32_t)terrain->count, kind};
  terrain->count++;
}

/* Sets the origin and gives the extent. Two standard deviations each way cover evenly strewn
 * ground, yet a stray disc far away does not stretch the cells. */
static Vec fit_extent(RoverTerrain *terrain) {
  double share = 1.0 / (double)terrain->count;
  Vec mean = {0, 0};
  for (size_t i = 0; i < terrain->count; i++)
    mean = vec_along(mean, terrain->discs[i].centre, share);
  Vec variance = {0, 0};
  for (size_t i = 0; i < terrain->count; i++) {
    Vec offset = vec_sub(terrain->discs[i].centre, mean);
    variance = vec_along(variance, (Vec){offset.x * offset.x, offset.y * offset.y}, share);
  }
  Vec half = {2 * sqrt(variance.x), 2 * sqrt(variance.y)};
  terrain->origin = vec_sub(mean, half);
  return vec_scale(half, 2);
}

static RoverCells cells_of(const RoverTerrain *terrain, const RoverDisc *disc) {
  return rover_terrain_cells(terrain, disc->centre, disc->centre, disc->radius);
}

/* Gives the number of entries that such cells would hold. */
static size_t try_cell_size(RoverTerrain *terrain, Vec extent, double size) {
  terrain->cell_size = size;
  terrain->cells_per_metre = 1 / size;
  terrain->columns = (int)(extent.x / size) + 1;
  terrain->rows = (int)(extent.y / size) + 1;
  size_t entries = 0;
  for (size_t i = 0; i < terrain->count; i++) {
    RoverCells cells = cells_of(terrain, &terrain->discs[i]);
    entries += (size_t)(cells.right - cells.left + 1) * (size_t)(cells.top - cells.bottom + 1);
  }
  return entries;
}

/* Adds one to the counter of each disc's cells. With `entries`, the counters are places in it. */
static void deal(const RoverTerrain *terrain, uint32_t *counters, RoverDisc *entries) {
  for (size_t i = 0; i < terrain->count; i++) {
    RoverCells cells = cells_of(terrain, &terrain->discs[i]);
    for (int row = cells.bottom; row <= cells.top; row++) {
      for (int column = cells.left; column <= cells.right; column++) {
        uint32_t place = counters[row * terrain->columns + column]++;
        if (entries)
          entries[place] = terrain->discs[i];
      }
    }
  }
}

void rover_terrain_index(RoverTerrain *terrain) {
  Vec extent = fit_extent(terrain);
  double count = (double)terrain->count;
  double size = greater(sqrt(extent.x * extent.y / count), (extent.x + extent.y) / count);
  size = greater(size, ROVER_HOME_RADIUS);
  while (try_cell_size(terrain, extent, size) > COPIES_PER_DISC * terrain->count)
    size *= 2;

  /* A counting sort, offset so that dealing moves each cell's start into its place. */
  size_t cells = (size_t)terrain->columns * (size_t)terrain->rows;
  uint32_t *starts = terrain->cell_starts = NEW(uint32_t, cells + 2);
  deal(terrain, starts + 2, NULL);
  for (size_t i = 2; i < cells + 2; i++)
    starts[i] += starts[i - 1];
  terrain->entries = NEW(RoverDisc, starts[cells + 1]);
  deal(terrain, starts + 1, terrain->entries);
}

void rover_terrain_free(RoverTerrain *terrain) {
  free(terrain->discs);
  free(terrain->cell_starts);
  free(terrain->entries);
  *terrain = (RoverTerrain){0};
}

static RoverHit nearer_hit(RoverHit hit, const RoverDisc *disc, Vec from, Vec span,
                           const RoverMargins *margins) {
  double reach = rover_disc_reach(disc, margins);
  double fraction =
      reach > 0 ? rover_entry_fraction(vec_sub(from, disc->centre), span, reach) : INFINITY;
  bool wins_tie = fraction == hit.fraction && hit.disc && disc->index < hit.disc->index;
  return fraction < hit.fraction || wins_tie ? (RoverHit){disc, fraction, hit.work} : hit;
}

RoverHit rover_terrain_cast(const RoverTerrain *terrain, Vec from, Vec to,
                            const RoverMargins *margins) {
  Vec span = vec_sub(to, from);
  double squared = vec_dot(span, span);
  double widest = greater(greater(margins->home, margins->crater), greater(margins->boulder, 0));
  double piece_size = CELLS_PER_PIECE * terrain->cell_size;
  RoverHit hit = {.fraction = 1};
  for (double done = 0; done < hit.fraction;) {
    Vec start = from;
    Vec end = to;
    if (squared > piece_size * piece_size) {
      start = vec_along(from, span, done);
      done = lesser(done + greater(piece_size / sqrt(squared), 1.0 / PIECE_LIMIT), 1);
      end = vec_along(from, span, done);
    } else {
      done = 1;
    }
    for (RoverNearby near = rover_nearby(terrain, start, end, widest); rover_nearby_next(&near);) {
      hit.work++;
      /* Both are scaled by the span's length. */
      Vec offset = vec_sub(near.disc->centre, from);
      double across = vec_cross(offset, span);
      double beyond = greater(fabs(vec_dot(offset, span) - squared / 2) - squared / 2, 0);
      double reach = near.disc->radius + widest;
      if (across * across + beyond * beyond <= reach * reach * squared)
        hit = nearer_hit(hit, near.disc, from, span, margins);
    }
  }
  return hit;
}

RoverClearing rover_terrain_clearing(const RoverTerrain *terrain, double map_size, Vec centre) {
  const double body = ROVER_RADIUS + 1e-6; /* the larger body's radius, and room for rounding */
  double to_edge = map_size / 2 - greater(fabs(centre.x), fabs(centre.y));
  double room = lesser(to_edge, greater(terrain->cell_size / 2, 2 * ROVER_HOME_RADIUS));
  for (RoverNearby near = rover_nearby(terrain, centre, centre, greater(room, 0));
       rover_nearby_next(&near);)
    room = lesser(room, vec_distance(centre, near.disc->centre) - near.disc->radius);
  room -= body;
  return room > 0 ? (RoverClearing){centre, room * room} : ROVER_NO_CLEARING;
}
