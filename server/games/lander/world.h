/* One trial of the lander: a single flight. */
#pragma once

#include "server/games/lander/commands.h"
#include "server/games/lander/map.h"

typedef struct LanderFlight {
  const LanderMap *map;
  Table *table;
  uint64_t seed;
  LanderPhysics physics; /* this trial's, with the wind as it blows now */
  LanderState state;
  LanderHelm helm;
  LanderOutcome outcome;
  double distance; /* covered over the ground, in either direction */
  int64_t laps;    /* times that x has wrapped round the planet, less those backwards */
} LanderFlight;

void *lander_flight_open(const void *map, const Rules *rules, uint64_t seed, Table *table);
void lander_flight_start(void *world, int run);
int64_t lander_flight_step(void *world);
