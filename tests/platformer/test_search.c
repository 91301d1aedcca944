#include "common/games/platformer/search_problem.h"
#include "common/games/platformer/state_table.h"
#include "tests/platformer/levels.h"
#include "tests/support/test.h"

static int slices_to_prepare(SearchProblem *problem, const Level *level, const Attempt *from,
                             int64_t work) {
  int slices = 1;
  for (platformer_problem_start(problem, level, from); !platformer_problem_prepare(problem, work);)
    slices++;
  return slices;
}

static void assert_as_if_fresh(const SearchProblem *problem, const Attempt *from) {
  SearchProblem fresh = {0};
  ck_assert_int_eq(slices_to_prepare(&fresh, problem->level, from, INT64_MAX), 1);
  size_t size = (size_t)(fresh.stop_count + 1) * sizeof(int);
  ck_assert_mem_eq(problem->order, fresh.order, size);
  ck_assert_mem_eq(problem->beyond, fresh.beyond, size);
  platformer_problem_free(&fresh);
}

TEST_LOOP(a_problem_is_the_same_however_it_is_sliced_and_whatever_it_was_before, 3) {
  const PlatformerMap *map = hunt_map((Spot){40, 20}, 12, "", _i)->data;
  Level level = map->level;
  Attempt from = first_attempt(map);
  SearchProblem problem = {0};
  int slices = slices_to_prepare(&problem, &level, &from, 1000);
  ck_assert_int_gt(slices, 30);
  assert_as_if_fresh(&problem, &from);

  from.purse.taken[3] = true;
  ck_assert_int_lt(slices_to_prepare(&problem, &level, &from, 1000), slices / 4);
  assert_as_if_fresh(&problem, &from);

  /* Other constants need other distance maps, also while one is half made. */
  level.movement.jump = 250;
  platformer_problem_start(&problem, &level, &from);
  ck_assert(!platformer_problem_prepare(&problem, 1000));
  level.movement.speed = 100;
  slices_to_prepare(&problem, &level, &from, 1000);
  assert_as_if_fresh(&problem, &from);
  platformer_problem_free(&problem);
}

TEST(a_state_table_keeps_every_key_and_grows_a_little_at_a_time) {
  enum { KEYS = 200000, SLICE = 2000 };
  StateTable table = {0};
  size_t capacity = 0;
  for (uint64_t key = 0; key < KEYS; key++) {
    *state_table_at(&table, key) = key + 1;
    if (key % SLICE)
      continue;
    size_t before = capacity;
    capacity = 0;
    for (int i = 0; i < STATE_TABLE_PARTS; i++)
      capacity += table.parts[i].capacity;
    ck_assert(key < KEYS / 4 || capacity < before + before / 5);
  }
  uint64_t kept = 0;
  while (kept < KEYS && *state_table_at(&table, kept) == kept + 1)
    kept++;
  ck_assert_uint_eq(kept, KEYS);
  state_table_free(&table);
}

/* At the top speed, a tile takes 4 frames, and the limit allows 4.4. */
TEST(the_champion_wins_a_level_whose_time_limit_leaves_little_to_spare) {
  const char *air = repeated(".", 227);
  const Map *map = level_map("'runs':2,'time_limit_s':40,",
                             formatted("%s|%s|%s|%s|%s|.P%sE|%s##", air, air, air, air, air,
                                       repeated(".", 224), repeated("####..###", 25)));
  ck_assert_int_eq(runs_won(play_strategy(map, "champion", NULL, 1)), 2);
}

/* One coin, a few tiles from the lift, can be reached only by a detour. */
TEST(waiting_near_a_lift_does_not_keep_the_champion_from_a_detour) {
  const Map *map = hunt_map((Spot){80, 25}, 500,
                            "'runs':1,'enemies':[{'from':[9,1],'to':[30,1]}],"
                            "'platforms':[{'from':[40,4],'to':[40,16]}],",
                            7);
  ck_assert_int_eq(runs_won(play_strategy(map, "champion", NULL, 1)), 1);
}

TEST(the_champion_collects_coins_while_it_prepares_over_many_frames) {
  Stalling stalling = {.strategy = "champion"};
  Trial *trial = play_stalling(hunt_map((Spot){80, 25}, 40, "'runs':1,", 1), &stalling);
  ck_assert_int_eq(runs_won(trial), 1);
  trial_free(trial);
}
