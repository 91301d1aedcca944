/* A rover map: the 2008 .wrld format, with defaults where the file has a "game" key. */
#pragma once

#include "server/games/game.h"
#include "server/games/rover/terrain.h"

enum {
  ROVER_RUN_LIMIT = 1000,
  ROVER_MARTIAN_LIMIT = 1000,  /* in a run */
  ROVER_DISC_LIMIT = 500000,   /* of craters, and of boulders */
  ROVER_TIME_LIMIT = 86400000, /* ms */
};

/* The values of a Martian's "ai" key. */
typedef enum MartianAi { AI_SEEK, AI_PURSUE, AI_GUARD, AI_WANDER } MartianAi;
extern const char *const martian_ai_names[];

typedef struct RoverEnemy {
  Vec position;
  double heading, speed;
  double view; /* it senses the rover within this distance */
  MartianAi ai;
} RoverEnemy;

typedef struct RoverRun {
  Vec start;
  double heading;
  RoverEnemy *enemies;
  size_t enemy_count;
} RoverRun;

typedef struct RoverMap {
  double size;
  int64_t time_limit_ms;
  RoverVehicle rover, martian;
  RoverTerrain terrain;
  RoverRun *runs;
  size_t run_count;
  size_t most_martians; /* in any run */
  size_t sight_limit;   /* the most discs and Martians that can be in view */
  /* Each disc as telemetry shows it, made once: disc i runs from text_starts[i] to the next. */
  Text disc_text;
  uint32_t *text_starts;
} RoverMap;

/* Game.load and Game.free_map. */
void *rover_map_load(Json root, MapFiles *files, MapFacts *facts);
void rover_map_free(void *map);

/* Appends the map's JSON, with numbers to the millimetre. */
void rover_map_write(const RoverMap *map, const char *description, Text *json);

/* Pieces of that format, which the rally's maps share. */
void rover_read_discs(Json array, RoverObjectKind kind, size_t limit, RoverTerrain *terrain);
void rover_write_discs(Text *json, const char *key, const RoverTerrain *terrain,
                       RoverObjectKind kind);
void rover_write_number(Text *json, const char *before, const char *key, double value);

/* A key of "vehicleParams" and "martianParams". The list ends with a row of zeros. */
typedef struct RoverVehicleKey {
  const char *name;
  size_t offset;
  double most, fallback;
} RoverVehicleKey;

extern const RoverVehicleKey rover_vehicle_keys[];
double rover_vehicle_value(const RoverVehicle *vehicle, const RoverVehicleKey *key);
void rover_vehicle_set(RoverVehicle *vehicle, const RoverVehicleKey *key, double value);

/* Sets the drag from the acceleration and the top speed. */
void rover_vehicle_derive(RoverVehicle *vehicle);
