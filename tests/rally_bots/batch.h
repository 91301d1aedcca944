/* A batch of random plans in the middle of a race, for tests and timings of the rollout. */
#pragma once

#include "client/bots/rally/planner.h"
#include "client/bots/rally/scene.h"
#include "server/games/rally/map.h"
#include "server/games/rally/world.h"
#include "tests/support/play.h"

typedef struct Batch {
  const RallyCourse *course;
  Routes routes;
  RallyWorld world;
  Planner planners[RALLY_SEATS];
  RaceScene scene;
  const RoverPlan *plans[RALLY_ROVERS];
  Variations variations;
} Batch;

static inline void batch_start(Batch *batch, const Map *map, uint64_t seed) {
  batch->course = &((const RallyMap *)map->data)->course;
  routes_make(&batch->routes, batch->course);
  rally_world_reset(&batch->world, batch->course, seed);
  for (int seat = 0; seat < RALLY_SEATS; seat++)
    batch->planners[seat] = (Planner){.random = random_seeded(seed, (uint64_t)seat)};
}

/* Plays on to the next `T` with a search of `batches`, and sets up seat 0's batch there. False once
 * the race is over. */
static inline bool batch_next(Batch *batch, double batches) {
  RoverControls controls[RALLY_ROVERS];
  for (int seat = RALLY_SEATS - 1; seat >= 0; seat--) {
    RallyRace race = batch->world;
    for (int i = 0; i < RALLY_ROVERS; i++)
      race.rovers[i] = batch->world.rovers[i ^ (seat * RALLY_TEAM_SIZE)];
    race_scene_make(&batch->scene, batch->course, &batch->routes, &race);
    planner_decide(&batch->planners[seat], &batch->scene, race.time_ms / ROVER_TELEMETRY_MS,
                   batches, &controls[(size_t)seat * RALLY_TEAM_SIZE]);
  }
  Planner *planner = batch->planners;
  for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
    batch->plans[i] = &planner->own.rovers[i];
    batch->plans[RALLY_TEAM_SIZE + i] = &planner->scenarios->rovers[i];
    plan_vary(batch->plans[i], &batch->scene, &planner->random, batch->variations.patches[i]);
  }
  return rally_world_step(&batch->world, batch->course, controls);
}
