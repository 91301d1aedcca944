/* The library without Python: copying a world, and rolling out plans. `make bench-python` has the
 * rest. */
#include "server/library/syrtis.h"
#include "tests/support/play.h"

#include <stdio.h>

static void measure_copies(const char *name) {
  enum { COPIES = 5000000 };
  SyrtisMap *map = syrtis_map_open(name, NULL, NULL);
  SyrtisWorld *worlds[] = {syrtis_world_new(map, 1, NULL), syrtis_world_new(map, 1, NULL)};
  double start = cpu_seconds_now();
  for (int i = 0; i < COPIES; i++)
    syrtis_world_copy(worlds[i % 2], worlds[1 - i % 2], NULL);
  printf("%-18s a copy takes %3.0f ns", name, (cpu_seconds_now() - start) / COPIES * 1e9);
  syrtis_world_free(worlds[0]);
  syrtis_world_free(worlds[1]);
  syrtis_map_free(map);
}

static void measure_plans(const char *name) {
  enum { PLANS = 1000, STEPS = 30, ROUNDS = 20, COLUMN_ROOM = 40 };
  static double plans[PLANS * STEPS * SYRTIS_ACTION_LIMIT], rows[PLANS * COLUMN_ROOM];
  for (size_t i = 0; i < sizeof plans / sizeof *plans; i++)
    plans[i] = 1;
  SyrtisModel *model = syrtis_model_new(NULL);
  Span rest = span_of(play_read(play_start(play_map(name), NULL, 1), 0));
  for (Span message; wire_next(&rest, &message);)
    syrtis_model_feed(model, message.data, message.length, NULL);
  double start = cpu_seconds_now();
  for (int i = 0; i < ROUNDS; i++)
    if (!syrtis_model_roll_out(model, plans, PLANS, STEPS, false, rows, NULL))
      give_up("%s: no plans were rolled out", name);
  printf("; plans run at %.1f million steps a second\n",
         PLANS * STEPS * ROUNDS / (cpu_seconds_now() - start) / 1e6);
  syrtis_model_free(model);
}

int main(void) {
  static const char *const maps[] = {"lander:plains:1", "platformer:run:1", "rover:open:1",
                                     "rally:open:1"};
  for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
    measure_copies(maps[i]);
    measure_plans(maps[i]);
  }
  puts("The target for copying a rally world is 100 ns.");
  return 0;
}
