/* The lander on the wire: turns commands into actions, and observations into messages. */
#pragma once

#include "server/games/lander/commands.h"
#include "server/games/lander/world.h"

/* A trial is a single flight. */
typedef struct LanderFlight {
  const LanderMap *map;
  Table *table;
  LanderCommands commands;
  LanderWorld world;
} LanderFlight;

void *lander_flight_open(const void *map, const Rules *rules, uint64_t seed, Table *table);
void lander_flight_start(void *context, int run);
int64_t lander_flight_step(void *context);
