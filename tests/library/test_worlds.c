#include "server/games/games.h"
#include "server/library/features.h"
#include "server/maps/map_source.h"
#include "tests/library/support.h"

#include <stdlib.h>
#include <sys/resource.h>

enum { GAME_COUNT = 4 };

static void check_twins(const char *map, const char *rules, uint64_t seed) {
  Twins twins;
  twins_start(&twins, map, rules, seed);
  const SyrtisGame *game = twins.game;
  Random random = random_seeded(seed, 1);
  double actions[ACTION_ROOM] = {0};
  const SyrtisStatus *status = syrtis_world_status(twins.world);
  do {
    float own[OBSERVATION_ROOM], told[OBSERVATION_ROOM];
    for (int i = 0; i < OBSERVATION_ROOM; i++)
      own[i] = told[i] = NAN;
    syrtis_world_observe(twins.world, own);
    for (int seat = 0; seat < game->seats; seat++)
      syrtis_model_observe(twins.models[seat], told + seat * game->observation_size, NULL);
    for (int i = 0; i < OBSERVATION_ROOM; i++)
      if (i < game->seats * game->observation_size ? own[i] != told[i] : !isnan(own[i]))
        ck_abort_msg("%s at %lld ms: number %d is %.9g, and %.9g by telemetry", map,
                     (long long)status->time_ms, i, own[i], told[i]);
    vary_actions(game, &random, actions, game->seats);
  } while (twins_step(&twins, actions));

  const RunResult *run = trial_result(twins.trial, 0)->runs;
  ck_assert_str_eq(game->outcomes.names[status->outcome], run->outcome);
  ck_assert(status->time_ms == run->time_ms && status->success == run->success);
  for (int seat = 0; seat < game->seats; seat++) {
    ck_assert_double_eq(status->scores[seat], trial_result(twins.trial, seat)->score);
    ck_assert_double_eq_tol(syrtis_model_score(twins.models[seat]), status->scores[seat], 1e-3);
  }
  twins_free(&twins);
}

TEST_LOOP(a_world_is_the_referees_trial_to_the_last_bit, GAME_COUNT) {
  const char *game = syrtis_game_at((size_t)_i)->name;
  const char *names[] = {formatted("%s:all:1", game), game};
  MapList maps;
  ck_assert(map_list_expand(&maps, &(StringList){names, 2, 2}, &(Error){0}));
  for (size_t i = 0; i < maps.count; i++)
    check_twins(maps.operands[i], NULL, i);
  map_list_free(&maps);
  ck_assert_ptr_null(syrtis_game_at(GAME_COUNT));
}

TEST_LOOP(under_the_2008_rules_too, 3) {
  check_twins("rover:forest:3", "2008", (uint64_t)_i);
}

TEST(numbers_are_rounded_as_telemetry_rounds_them) {
  Random random = random_seeded(1, 0);
  Text text = {0};
  for (int i = 0; i < 20000; i++) {
    int decimals = random_between(&random, 0, 5);
    double read, value = (random_between(&random, -99999, 99999) + 0.5) / trig_pow(10, decimals);
    value = i % 2 ? value : nextafter(value, i % 4 ? 1e9 : -1e9);
    text_truncate(&text, 0);
    text_add_fixed(&text, value, decimals);
    if (!span_number(&(Span){text.data, text.length}, &read) || read != as_printed(value, decimals))
      ck_abort_msg("%.17g is printed as %s", value, text.data);
  }
  text_free(&text);
}

static SyrtisWorld *world_on(const char *name) {
  SyrtisMap *map = syrtis_map_open(name, NULL, NULL);
  SyrtisWorld *world = syrtis_world_new(map, 1, NULL);
  syrtis_map_free(map);
  return world;
}

static double play_out(SyrtisWorld *world) {
  double total = 0;
  while (syrtis_world_step(world, (double[]){2, 1, 1, 1}, NULL))
    total += syrtis_world_status(world)->reward;
  return total;
}

TEST(a_copy_plays_on_alike_and_keeps_its_map) {
  SyrtisWorld *swarm = world_on("rover:swarm:1"), *copy = world_on("rover:maze:1");
  SyrtisWorld *lander = world_on("lander:plains:1");
  ck_assert(syrtis_world_step(swarm, (double[]){2, 0}, NULL));
  ck_assert(syrtis_world_copy(copy, swarm, NULL));
  double total = play_out(swarm);
  syrtis_world_free(swarm);
  ck_assert_double_eq(play_out(copy), total);
  SyrtisError error;
  ck_assert(!syrtis_world_copy(copy, lander, &error));
  ASSERT_CONTAINS(error.message, "same game");
  syrtis_world_free(copy);
  syrtis_world_free(lander);
}

TEST(the_simple_driver_finishes_its_laps) {
  for (const MapStyle *style = game_named("rally", &(Error){0})->styles; style->name; style++) {
    SyrtisWorld *world = world_on(formatted("rally:%s:1", style->name));
    ck_assert_double_lt(play_out(world), -3);
    ck_assert_msg(syrtis_world_status(world)->terminated, "not in %s", style->name);
    syrtis_world_free(world);
  }
}

TEST(bad_input_is_an_error) {
  SyrtisError error;
  ck_assert_ptr_null(syrtis_map_parse("{\"game\": \"lander\"}", NULL, &error));
  ASSERT_CONTAINS(error.message, "gravity");
  ck_assert_ptr_null(syrtis_map_open("lander:plains:1", "2008", NULL));
  ck_assert_ptr_null(syrtis_batch_new(&(SyrtisBatchOptions){.count = 1}, &error));
  ASSERT_CONTAINS(error.message, "it has: lander, platformer");
  SyrtisWorld *world = world_on("rover:open:1");
  ck_assert(!syrtis_world_step(world, (double[]){1, NAN}, &error));
  ASSERT_CONTAINS(error.message, "nan at index 1");
  ck_assert(!syrtis_world_reset(world, 1, 6, &error));
  ASSERT_CONTAINS(error.message, "no run 6");
  ck_assert_int_eq(syrtis_world_status(world)->time_ms, 0);
  syrtis_world_free(world);
}

TEST(a_batch_never_restarts_a_world_on_its_last_map) {
  enum { COUNT = 70 };
  static float observations[COUNT * OBSERVATION_ROOM];
  static double actions[COUNT * 2];
  SyrtisStatus statuses[COUNT] = {0};
  SyrtisBatch *batch = syrtis_batch_new(&(SyrtisBatchOptions){"lander", .count = COUNT}, NULL);
  for (size_t i = 0; i < COUNT; i++)
    ck_assert(syrtis_batch_reset(batch, i, &(uint64_t){i}, 0, NULL));
  int restarts = 0, made = 0;
  for (int step = 0; step < 3000; step++) {
    char names[COUNT][64];
    for (size_t i = 0; i < COUNT; i++)
      memccpy(names[i], syrtis_map_name(syrtis_world_map(syrtis_batch_world(batch, i))), 0, 64);
    syrtis_batch_step(batch, actions, true, observations, statuses, NULL);
    for (size_t i = 0; i < COUNT; i++) {
      if (statuses[i].time_ms)
        continue;
      const char *name = syrtis_map_name(syrtis_world_map(syrtis_batch_world(batch, i)));
      ck_assert_str_ne(name, names[i]);
      restarts++;
      made += strtoull(strrchr(name, ':') + 1, NULL, 10) == statuses[i].seed;
    }
  }
  ck_assert_msg(made > 10 && made < restarts / 2, "%d of %d", made, restarts);
  syrtis_batch_free(batch);
}

/* AddressSanitizer itself needs more address space than any useful limit. */
#ifndef __SANITIZE_ADDRESS__
TEST(running_out_of_memory_is_an_error) {
  SyrtisError error;
  SyrtisBatch *batch = syrtis_batch_new(&(SyrtisBatchOptions){"lander", .count = 1 << 16}, NULL);
  struct rlimit before;
  getrlimit(RLIMIT_DATA, &before);
  setrlimit(RLIMIT_DATA, &(struct rlimit){32 << 20, before.rlim_max});
  size_t index = 0;
  while (syrtis_batch_reset(batch, index, NULL, 0, &error))
    index++;
  syrtis_batch_free(batch);
  setrlimit(RLIMIT_DATA, &before);
  ck_assert_str_eq(error.message, "out of memory");
}
#endif
