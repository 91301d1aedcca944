/* The rover on the wire: turns commands into controls, and what happens into messages. */
#pragma once

#include "server/games/rover/world.h"

typedef struct RoverPlay {
  const RoverMap *map;
  Table *table;
  RoverRuleSet rule_set;
  uint64_t seed;
  RoverWorld *world;
  void *observation_memory; /* NULL unless an observation is too large for the stack */
} RoverPlay;

/* The members of Game with these names. A Rules' `detail` points to a RoverRuleSet. */
void *rover_open(const void *map, const Rules *rules, uint64_t seed, Table *table);
void rover_close(void *context);
void rover_start_run(void *context, int run);
int64_t rover_play_step(void *context);
int64_t rover_quiet_until(const void *context, int64_t next_ms);
