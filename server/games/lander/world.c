#include "server/games/lander/world.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

/* Streams of the trial's seed. Each gust takes its own, from FIRST_GUST_STREAM on. */
enum { ROCKET_STREAM, FIRST_GUST_STREAM };

static LanderPhysics vary_rocket(const LanderMap *map, uint64_t seed) {
  LanderPhysics physics = map->mission.physics;
  Random random = random_seeded(seed, ROCKET_STREAM);
  double *varied[] = {&physics.thrust, &physics.fuel_flow, &physics.turn_rate, &physics.turn_lag,
                      &physics.drag};
  for (size_t i = 0; i < COUNT_OF(varied); i++)
    *varied[i] *= 1 + random_uniform(&random, -map->spread, map->spread);
  return physics;
}

void lander_world_reset(LanderWorld *world, const LanderMap *map, uint64_t seed) {
  *world = (LanderWorld){.seed = seed,
                         .physics = vary_rocket(map, seed),
                         .state = map->mission.start,
                         .asked = map->mission.start.controls};
}

static double gust_strength(const LanderWorld *world, const LanderMap *map, double index) {
  Random random = random_seeded(world->seed, FIRST_GUST_STREAM + (uint64_t)index);
  return random_uniform(&random, -map->gust, map->gust);
}

static double wind_at(const LanderWorld *world, const LanderMap *map, int64_t time_ms) {
  double index, part = modf((double)time_ms / 1000 / map->gust_period, &index);
  double eased = part * part * (3 - 2 * part);
  return map->mission.physics.wind + gust_strength(world, map, index) * (1 - eased) +
         gust_strength(world, map, index + 1) * eased;
}

bool lander_world_step(LanderWorld *world, const LanderMap *map, LanderControls action) {
  if (world->outcome != LANDER_FLYING)
    return false;
  const LanderMission *mission = &map->mission;
  LanderState *state = &world->state;
  Vec from = state->position;
  const LanderPhysics *physics = &world->physics;
  world->asked = (LanderControls){clamp(action.tilt, -physics->most_tilt, physics->most_tilt),
                                  clamp(action.power, physics->least_power, physics->most_power)};
  world->time_ms += mission->step_ms;
  world->physics.wind = wind_at(world, map, world->time_ms);
  lander_step(&world->physics, state, world->asked, lander_step_seconds(mission));
  world->outcome = lander_judge(mission, from, state);
  world->distance += fabs(state->position.x - from.x);
  double lap = lander_lap(&world->physics);
  if (lap > 0 && world->outcome != LANDER_LOST) {
    double laps = floor(state->position.x / lap);
    state->position.x -= laps * lap;
    world->laps += (int64_t)laps;
  }
  if (world->outcome == LANDER_FLYING && world->time_ms >= mission->time_limit_ms)
    world->outcome = LANDER_TIMEOUT;
  return world->outcome == LANDER_FLYING;
}

LanderTelemetry lander_world_observe(const LanderWorld *world) {
  return (LanderTelemetry){.time_ms = world->time_ms, .state = world->state, .asked = world->asked};
}

double lander_world_score(const LanderWorld *world, const LanderMap *map) {
  const LanderMission *mission = &map->mission;
  double failure = lander_failure_score(mission);
  if (world->outcome != LANDER_LANDED)
    return failure;
  return mission->goal == LANDER_SOONEST ? lesser(world->distance, failure - 1)
                                         : mission->start.fuel - world->state.fuel;
}
