/* What the rover sees at one moment. */
#pragma once

#include "common/base/heap.h"
#include "common/games/rover/vision.h"
#include "server/games/rover/terrain.h"

typedef struct RoverSighting {
  RoverDisc disc;
  bool hidden;
} RoverSighting;

/* A range of bearings, on a scale on which the full circle is 4. */
typedef struct RoverShadow {
  double from, to;
} RoverShadow;

/* {0} is empty. Its memory is used again, and grows only when more is in range than ever before. */
typedef struct RoverSight {
  RoverSighting *items; /* all that is in range, in the order of telemetry */
  size_t count, capacity;
  Heap queue;
  RoverShadow *shadows; /* sorted, and apart from each other */
  size_t shadow_count, shadow_capacity;
} RoverSight;

void rover_sight_add(RoverSight *sight, const RoverDisc *disc);
void rover_sight_add_terrain(RoverSight *sight, const RoverTerrain *terrain,
                             const RoverVision *vision);

/* Marks as hidden whatever lies wholly behind boulders, one or several. */
void rover_sight_cast_shadows(RoverSight *sight, Vec eye);

void rover_sight_free(RoverSight *sight);
