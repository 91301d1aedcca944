#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

static const char *const maps[] = {"rover:open:1",  "rover:forest:2", "rover:craters:3",
                                   "rover:swarm:4", "rover:maze:5",   "sentinels"};

/* A server that believes it would otherwise send a bounce or a run's end late. */
TEST_LOOP(nothing_is_sent_while_the_world_is_said_to_be_quiet, 2 * COUNT_OF(maps)) {
  static const char *const commands[] = {"a;", "a;", "al;", "ar;", "l;l;", "r;r;", "b;"};
  const Map *map = play_map(maps[_i / 2]);
  Random random = random_seeded((uint64_t)_i, 0);
  Trial *trial = trial_create(&(TrialSetup){.map = map, .rules = &map->game->rules[_i % 2]});
  trial_start(trial);
  int64_t skipped_ms = 0;
  int64_t clock_ms = 0;
  while (!trial_ended(trial)) {
    play_read(trial, 0);
    play_send(trial, 0, commands[random_between(&random, 0, COUNT_OF(commands) - 1)]);
    clock_ms = trial_quiet_until_ms(trial);
    ck_assert_int_ge(clock_ms, trial_next_step_ms(trial));
    skipped_ms += clock_ms - trial_next_step_ms(trial);
    trial_advance(trial, clock_ms - 1);
    ck_assert_str_eq(play_read(trial, 0), "");
    trial_advance(trial, clock_ms);
  }
  ck_assert_int_gt(skipped_ms, clock_ms / 3);
  trial_free(trial);
}
