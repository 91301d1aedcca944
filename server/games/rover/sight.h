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

/* It lives in memory that its user provides. */
typedef struct RoverSight {
  RoverSighting *items; /* all that is in range, in the order of telemetry */
  size_t count;
  Heap queue;
  RoverShadow *shadows; /* sorted, and apart from each other */
  size_t shadow_count;
} RoverSight;

/* An empty sight for up to `limit` discs, in rover_sight_size(limit) bytes aligned for a double. */
size_t rover_sight_size(size_t limit);
RoverSight rover_sight_in(void *memory, size_t limit);

/* A `limit` that is enough for the terrain in the vehicle's view, wherever it stands. */
size_t rover_sight_limit(const RoverTerrain *terrain, const RoverVehicle *vehicle);

void rover_sight_add(RoverSight *sight, const RoverDisc *disc);
void rover_sight_add_terrain(RoverSight *sight, const RoverTerrain *terrain,
                             const RoverVision *vision);

/* Marks as hidden whatever lies wholly behind boulders, one or several. */
void rover_sight_cast_shadows(RoverSight *sight, Vec eye);
