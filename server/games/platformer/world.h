/* A platformer run as numbers. A world holds no pointer, so an assignment takes a snapshot. Nothing
 * here allocates, and every call takes the map that the world was reset with. */
#pragma once

#include "common/games/platformer/messages.h"
#include "server/games/platformer/map.h"

typedef struct PlatformerWorld {
  Attempt attempt;
  Keys played; /* in the last frame */
  int facing;  /* 1 or -1; only for the picture */
} PlatformerWorld;

void platformer_world_reset(PlatformerWorld *world, const PlatformerMap *map);

/* Plays one frame with these keys held. False once the run is over. */
bool platformer_world_step(PlatformerWorld *world, const PlatformerMap *map, Keys action);

void platformer_world_observe(const PlatformerWorld *world, const PlatformerMap *map,
                              Sighting *sighting);

/* Of a run that is over. */
double platformer_world_score(const PlatformerWorld *world, const PlatformerMap *map);

/* Worse than any finish. */
static inline double failure_score(const Level *level) {
  return 2.0 * level->frame_limit * FRAME_MS;
}
