/* A rally map. docs/rally.md has the format. */
#pragma once

#include "common/games/rally/course.h"
#include "server/games/rover/map.h"

enum { RALLY_USUAL_LAPS = 3, RALLY_LAP_LIMIT = 20, RALLY_USUAL_TIME_LIMIT_MS = 180000 };

#define RALLY_LEAST_LEG 45.0  /* between any two beacons */
#define RALLY_MOST_LEG 90.0   /* between a beacon and the next */
#define RALLY_BEACON_ROOM 8.0 /* from a beacon's rim to any obstacle or edge */

typedef struct RallyMap {
  RallyCourse course;
  RoverTerrain terrain; /* the course's obstacles, indexed unless there are none */
} RallyMap;

/* Game.load and Game.free_map. */
void *rally_map_load(Json root, MapFiles *files, MapFacts *facts);
void rally_map_free(void *map);

/* Appends the map's JSON. It takes the obstacles from `terrain`. */
void rally_map_write(const RallyMap *map, const char *description, Text *json);

/* Whether this is one of the rover_vehicle_keys that a rally's rover has: all before the views. */
static inline bool rally_has_key(const RoverVehicleKey *key) {
  return key->offset < offsetof(RoverVehicle, front_view);
}
