/* The numeric worlds: stepping them is what the server does, and a copy is a snapshot. */
#include "common/base/alloc.h"
#include "server/games/lander/world.h"
#include "server/games/platformer/world.h"
#include "server/games/rover/world.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

#include <malloc.h>

static const char *const rover_maps[] = {"rover/stampede", "rover/rock-garden", "rover:forest:2",
                                         "rover:maze:5"};

static RoverControls random_controls(Random *random) {
  return (RoverControls){(int8_t)(random_between(random, 0, 5) ? PEDAL_ACCELERATE : PEDAL_BRAKE),
                         (int8_t)random_between(random, STEER_HARD_RIGHT, STEER_HARD_LEFT)};
}

static const char *telemetry_of(const RoverWorld *world, const RoverMap *map, void *memory) {
  RoverObservation seen = rover_world_observe(world, map, memory);
  Text text = {0};
  rover_put_telemetry(&text, seen.time_ms, seen.controls, &seen.rover);
  for (size_t i = 0; i < seen.object_count; i++)
    rover_put_object(&text, &seen.objects[i]);
  text_add_char(&text, ';');
  return keep(text.data);
}

TEST_LOOP(a_rover_world_observes_what_the_wire_tells, 2 * COUNT_OF(rover_maps)) {
  const Map *map = play_map(rover_maps[_i / 2]);
  Trial *trial = play_start(map, _i % 2 ? "2008" : "task", 3);
  RoverWorld *world = keep(malloc(rover_world_size(map->data)));
  void *memory = keep(malloc(rover_observation_size(map->data)));
  rover_world_reset(world, map->data, _i % 2 ? ROVER_RULES_2008 : ROVER_RULES_TASK, 3, 0);
  Random random = random_seeded((uint64_t)_i, 0);
  RoverControls action = {0};
  Text commands = {0};
  while (rover_world_step(world, map->data, action)) {
    ASSERT_CONTAINS(play_read(trial, 0), telemetry_of(world, map->data, memory));
    RoverControls next = random_controls(&random);
    text_truncate(&commands, 0);
    rover_controls_request(&commands, action, next);
    action = next;
    play_send(trial, 0, formatted("%sok;", text_string(&commands)));
  }
  text_free(&commands);
  ck_assert_int_gt(world->time_ms, 1000);
  ck_assert_int_eq(trial_result(trial, 0)->runs[0].time_ms, world->time_ms);
}

TEST_LOOP(a_copy_of_a_rover_world_plays_on_alike_and_nothing_is_allocated, 2) {
  const RoverMap *map = play_map("rover/stampede")->data;
  size_t size = rover_world_size(map);
  RoverWorld *worlds[] = {keep(malloc(size)), keep(malloc(size)), keep(malloc(size))};
  void *memory = keep(malloc(rover_observation_size(map)));
  size_t allocated = mallinfo2().uordblks;
  rover_world_reset(worlds[0], map, (RoverRuleSet)_i, 5, 1);
  for (int step = 0; step < 10; step++)
    rover_world_step(worlds[0], map, (RoverControls){PEDAL_ACCELERATE, STEER_LEFT});
  memcpy(worlds[1], worlds[0], size);
  memcpy(worlds[2], worlds[0], size);
  for (int copy = 0; copy < 2; copy++)
    for (Random random = {1}; rover_world_step(worlds[copy], map, random_controls(&random));)
      rover_world_observe(worlds[copy], map, memory);
  bool allocates = mallinfo2().uordblks != allocated;
  ck_assert(!allocates);
  ck_assert_mem_eq(worlds[0], worlds[1], size);
  ck_assert_int_gt(worlds[0]->time_ms, worlds[2]->time_ms);
  ck_assert_int_eq(worlds[2]->time_ms, 900);
}

TEST_LOOP(a_lander_world_scores_as_the_server_does, 4) {
  const Map *map = play_map("lander/windy-plains");
  const LanderPhysics *physics = &((const LanderMap *)map->data)->mission.physics;
  Trial *trial = play_start(map, NULL, (uint64_t)_i);
  Random random = random_seeded((uint64_t)_i, 0);
  LanderWorld world;
  lander_world_reset(&world, map->data, (uint64_t)_i);
  for (bool flying = true; flying;) {
    LanderControls action = {random_between(&random, -20, 20),
                             random_between(&random, 0, 1) * physics->most_power};
    play_read(trial, 0);
    play_send(trial, 0, formatted("set %.17g %.17g;ok;", action.tilt, action.power));
    LanderWorld copy = world;
    flying = lander_world_step(&copy, map->data, action);
    world = copy;
  }
  const RunResult *run = trial_result(trial, 0)->runs;
  ck_assert_int_eq(run->time_ms, lander_world_observe(&world).time_ms);
  ck_assert_double_eq(run->score, lander_world_score(&world, map->data));
  ck_assert_double_eq(run->details[0].value, world.state.fuel);
  ck_assert(!lander_world_step(&world, map->data, (LanderControls){0}));
  ck_assert_int_eq(world.time_ms, run->time_ms);
}

TEST(a_platformer_world_scores_as_the_server_does) {
  const Map *map = play_map("platformer/patrol");
  Trial *trial = play_start(map, NULL, 1);
  PlatformerWorld world;
  platformer_world_reset(&world, map->data);
  Sighting sighting;
  for (bool playing = true; playing;) {
    platformer_world_observe(&world, map->data, &sighting);
    ck_assert(!sighting.body.jump_held && !sighting.body.air_jump_spent);
    ASSERT_CONTAINS(play_read(trial, 0),
                    formatted(" %d %d %d ", sighting.frame, sighting.body.x, sighting.body.y));
    bool jumps = sighting.frame % 30 < 10;
    play_send(trial, 0, jumps ? "=rj;ok;" : "=r;ok;");
    playing = platformer_world_step(&world, map->data, jumps ? KEY_RIGHT | KEY_JUMP : KEY_RIGHT);
  }
  ck_assert_int_eq(trial_result(trial, 0)->runs[0].time_ms, world.attempt.frame * FRAME_MS);
  ck_assert_double_eq(trial_result(trial, 0)->runs[0].score,
                      platformer_world_score(&world, map->data));
  ck_assert(!platformer_world_step(&world, map->data, 0));
}
