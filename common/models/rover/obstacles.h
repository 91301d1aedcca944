/* Every boulder and crater seen in a trial, each once, in the order found. Start with {0}. */
#pragma once

#include "common/games/rover/messages.h"

/* Any more are not remembered. */
enum { ROVER_OBSTACLE_LIMIT = 1 << 18 };

typedef struct RoverObstacle {
  Vec centre;
  double radius;
  bool crater;
} RoverObstacle;

typedef struct RoverObstacles {
  RoverObstacle *items;
  size_t count, capacity;
  uint32_t *slots; /* a hash table of indices plus one */
  size_t slot_count;
} RoverObstacles;

/* Appends those of a `T` that are new. */
void rover_obstacles_learn(RoverObstacles *obstacles, const RoverMessage *telemetry);
void rover_obstacles_free(RoverObstacles *obstacles);
