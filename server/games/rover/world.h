/* A rover run as numbers. A world is rover_world_size() bytes without a pointer, so memcpy() takes
 * a snapshot. Nothing here allocates, and every call takes the map that the world was reset with.
 */
#pragma once

#include "common/base/random.h"
#include "server/games/rover/herd.h"
#include "server/games/rover/map.h"
#include "server/games/rover/sight.h"

typedef enum RoverRuleSet { ROVER_RULES_TASK, ROVER_RULES_2008 } RoverRuleSet;

/* What the order of events depends on, under the 2008 rules. */
typedef struct RoverHistory {
  uint8_t bounces; /* bit i: the rover bounced i moves before the last */
  uint8_t queue_state;
} RoverHistory;

typedef struct RoverWorld {
  RoverRuleSet rule_set;
  int run;
  int64_t time_ms;
  int64_t prompt_ms;       /* of the last regular `T` */
  uint32_t agenda;         /* what is still due at this time; 0 before that is known */
  RoverMessageKind ending; /* 0 while the run lasts */
  RoverHistory history;
  RoverControls controls; /* set them at a poll */
  Random random;
  RoverBody rover;
  RoverBody viewpoint; /* the rover at the last `T`; kept only where the rules ask */
  RoverClearing clearing;
  size_t martian_count;
  RoverPack herd[]; /* a place for each of the run's enemies */
} RoverWorld;

size_t rover_world_size(const RoverMap *map);

/* Starts the map's run number `run`, counted from 0. Call rover_world_step() once for its first
 * `T`. */
void rover_world_reset(RoverWorld *world, const RoverMap *map, RoverRuleSet rule_set, uint64_t seed,
                       int run);

/* Plays up to the next regular `T`, as for a bot that answers at once with these controls. False
 * once the run is over. */
bool rover_world_step(RoverWorld *world, const RoverMap *map, RoverControls action);

/* The finer steps of which that is made, for a server whose commands come at any time. */
typedef enum RoverEvent {
  ROVER_CLOCK_MOVED, /* `time_ms` is now that of the next moment */
  ROVER_POLLS,
  ROVER_DISCARDS_COMMANDS,
  ROVER_PROMPTS,
  ROVER_BOUNCES,
  ROVER_ENDS,
} RoverEvent;
RoverEvent rover_world_advance(RoverWorld *world, const RoverMap *map);

/* The first moment, from `next_ms` on, that might bring a `T`, a bounce or the end. */
int64_t rover_world_quiet_until(const RoverWorld *world, const RoverMap *map, int64_t next_ms);

typedef struct RoverObservation {
  int64_t time_ms;
  RoverControls controls;
  RoverBody rover;            /* without its turn rate */
  const RoverObject *objects; /* what it sees, in the order of telemetry */
  const uint32_t *indices;    /* for each, its place in the terrain, or among the run's enemies */
  size_t object_count;
} RoverObservation;

/* The observation lives in `memory`: rover_observation_size() bytes, aligned for a double. */
size_t rover_observation_size(const RoverMap *map);
RoverObservation rover_world_observe(const RoverWorld *world, const RoverMap *map, void *memory);
