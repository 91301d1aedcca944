/* What it costs to copy and to step a rally's world. */
#include "common/base/random.h"
#include "server/games/rally/map.h"
#include "server/games/rally/world.h"
#include "tests/support/play.h"

#include <stdio.h>

enum { COPIES = 10000000, SLOTS = 64, STEPS = 200000 };

static double copy_ns(const RallyWorld *world) {
  static RallyWorld slots[SLOTS];
  double start = cpu_seconds_now();
  for (int i = 0; i < COPIES; i++) {
    slots[i % SLOTS] = *world;
    __asm__ volatile("" : : "r"(slots), "r"(world) : "memory"); /* keeps each copy */
  }
  return (cpu_seconds_now() - start) * 1e9 / COPIES;
}

static double step_ns(RallyWorld *world, const RallyCourse *course) {
  Random random = random_seeded(1, 0);
  double start = cpu_seconds_now();
  for (int step = 0; step < STEPS; step++) {
    RoverControls actions[RALLY_ROVERS];
    for (int i = 0; i < RALLY_ROVERS; i++)
      actions[i] = (RoverControls){PEDAL_ACCELERATE, (int8_t)random_between(&random, -2, 2)};
    if (!rally_world_step(world, course, actions))
      rally_world_reset(world, course, (uint64_t)step);
  }
  return (cpu_seconds_now() - start) * 1e9 / STEPS;
}

int main(void) {
  static const char *const maps[] = {"rally:open:1", "rally:gates:1", NULL};
  for (const char *const *name = maps; *name; name++) {
    const RallyCourse *course = &((const RallyMap *)play_map(*name)->data)->course;
    RallyWorld world;
    rally_world_reset(&world, course, 1);
    printf("%-14s a copy of %zu bytes takes %.1f ns", *name, sizeof world, copy_ns(&world));
    printf(", and a step from T to T %.0f ns\n", step_ns(&world, course));
  }
  return 0;
}
