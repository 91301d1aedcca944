/* A flight as numbers. A world holds no pointer, so an assignment takes a snapshot. Nothing here
 * allocates, and every call takes the map that the world was reset with. */
#pragma once

#include "common/games/lander/messages.h"
#include "server/games/lander/map.h"

typedef struct LanderWorld {
  uint64_t seed;
  int64_t time_ms;
  LanderPhysics physics; /* this trial's, with the wind as it blows now */
  LanderState state;
  LanderControls asked; /* in the step just flown */
  LanderOutcome outcome;
  double distance; /* covered over the ground, in either direction */
  int64_t laps;    /* times that x has wrapped round the planet, less those backwards */
} LanderWorld;

void lander_world_reset(LanderWorld *world, const LanderMap *map, uint64_t seed);

/* Flies up to the next `T`. An action out of range counts as the nearest in range. False once the
 * flight is over. */
bool lander_world_step(LanderWorld *world, const LanderMap *map, LanderControls action);

LanderTelemetry lander_world_observe(const LanderWorld *world);

/* Of a flight that is over. */
double lander_world_score(const LanderWorld *world, const LanderMap *map);
