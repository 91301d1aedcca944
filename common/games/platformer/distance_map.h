/* Tile distances to a goal, which steer the searches. They come from a rough picture of flight:
 * a jump buys some rows of rise and a few tiles of hovering, and then the body falls. What that
 * picture forbids is made dear rather than impossible, so a search can still prove it wrong. */
#pragma once

#include "common/base/heap.h"
#include "common/games/platformer/motion.h"

enum {
  DISTANCE_PER_FRAME = 16, /* distances are in these parts of a frame */
  DISTANCE_FAR = 1 << 28,
};

/* What all of a level's distance maps share. Its points are the body's tile-aligned positions. */
typedef struct Terrain {
  const Level *level;
  uint8_t *points; /* bottom row first */
  int hover; /* "lift" up to this is spent sideways only; each one above it is a row of rise */
  int lifts; /* how many values lift has */
  int jump_height;
  int across_cost, rise_cost, fall_cost, climb_cost; /* of a tile */
} Terrain;

/* Distances by point and lift. Release with free(). */
typedef int32_t DistanceMap;

void platformer_terrain_init(Terrain *terrain, const Level *level);
void platformer_terrain_free(Terrain *terrain);

/* Whether a moving part passes within about a jump, so that it matters when the body is here. */
bool platformer_terrain_is_busy(const Terrain *terrain, const Body *body);

/* Whether the same distance maps serve both. */
bool platformer_terrain_is_like(const Terrain *a, const Terrain *b);

/* A distance map in the making: Dijkstra's search, backwards, over a point and the lift that the
 * way on from it needs. Release `distance_map` and `open.entries` with free(). */
typedef struct Flood {
  const Terrain *terrain;
  DistanceMap *distance_map;
  Heap open;
} Flood;

Flood platformer_flood_from_exit(const Terrain *terrain);
Flood platformer_flood_from_spot(const Terrain *terrain, Spot spot);

/* Takes its work from `work_left`, and stops when that is used up. Gives NULL until the distance
 * map is whole; then it gives that, and zeroes the flood. */
DistanceMap *platformer_flood_work(Flood *flood, int64_t *work_left);

int platformer_distance_at(const Terrain *terrain, const DistanceMap *distance_map,
                           const Body *body);
