#include "common/base/alloc.h"
#include "tests/rally_bots/batch.h"
#include "tests/rally_bots/single.h"
#include "tests/support/test.h"

static const char *const MAPS[] = {"rally:open:1", "rally:craters:1", "rally:gates:1",
                                   "rally:crossing:1"};

TEST_LOOP(every_width_gives_the_same_bits, COUNT_OF(MAPS)) {
  Rollout *rollouts[] = {rollout_baseline, rollout_fastest(),
                         rollout_fastest() == rollout_avx512 ? rollout_avx2 : rollout_baseline};
  Batch *batch = keep(NEW(Batch, 1));
  batch_start(batch, play_map(MAPS[_i]), 1);
  for (int tick = 0; tick < 200 && batch_next(batch, 4); tick++) {
    Outcomes expected;
    batch->variations.team = tick % 2;
    rollout_single(&batch->scene, batch->plans, &batch->variations, &expected);
    for (size_t i = 0; i < COUNT_OF(rollouts); i++) {
      Outcomes outcomes;
      rollouts[i](&batch->scene, batch->plans, &batch->variations, &outcomes);
      ck_assert_mem_eq(&outcomes, &expected, sizeof expected);
    }
  }
}

/* From the states of a race, with their collisions, bounces and falls. */
TEST_LOOP(a_long_step_follows_the_servers_ten, COUNT_OF(MAPS)) {
  Batch *batch = keep(NEW(Batch, 1));
  batch_start(batch, play_map(MAPS[_i]), 2);
  int moves = 0, close = 0, hits = 0, close_hits = 0;
  while (batch->world.time_ms < 60000 && batch_next(batch, 4)) {
    RallyRace race = batch->world;
    RaceScene *scene = &batch->scene;
    race_scene_make(scene, batch->course, &batch->routes, &race);
    Simulation simulation = {.scene = scene, .count = RALLY_ROVERS};
    for (int i = 0; i < RALLY_ROVERS; i++) {
      runner_place(&simulation.runners[i], &scene->rovers[i]);
      simulation.rates[i] = steady_rate(scene, lanes_of(race.rovers[i].controls.steer));
      simulation.pedals[i] = lanes_of(race.rovers[i].controls.pedal);
    }
    move(&simulation, 0, PLAN_TICK_S);
    unsigned collided = 0;
    for (int ms = 0; ms < ROVER_TELEMETRY_MS; ms += ROVER_STEP_MS)
      collided |= rally_race_step(&race, batch->course).collided;
    for (int i = 0; i < RALLY_ROVERS; i++, moves++) {
      const RoverLanes *runner = &simulation.runners[i];
      double miss =
          vec_distance(race.rovers[i].body.position, (Vec){runner->at.x[0], runner->at.y[0]});
      close += miss < 0.02;
      hits += collided >> i & 1;
      close_hits += collided >> i & 1 && miss < 0.3;
    }
  }
  ck_assert_int_gt(close, moves * 0.9);
  ck_assert_int_gt(close_hits, hits * 0.8);
}

TEST(a_route_goes_round_an_obstacle) {
  RallyCourse course = {
      .size = 200, .rover_radius = 2.5, .beacon_count = 2, .beacons = {{-40, 0}, {40, 0}}};
  Routes *routes = keep(NEW(Routes, 1));
  routes_make(routes, &course);
  ck_assert_double_eq_tol(routes->legs[1], 80, 1e-9);
  course.obstacles[course.obstacle_count++] =
      (RoverObject){.kind = ROVER_CRATER, .centre = {0, 1}, .radius = 20};
  routes_make(routes, &course);
  /* Two tangents and an arc make 89.2 m. */
  ck_assert_double_eq_tol(routes->legs[1], 91.2, 2);
  ck_assert_double_lt(routes->exits[0].y, -0.4);
}
