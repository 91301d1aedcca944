#include "common/base/alloc.h"
#include "tests/contest/arena.h"
#include "tests/contest/equal_bots.h"

TEST_LOOP(equal_bots_get_a_winner_in_at_most_one_try_of_twenty, COUNT_OF(score_kinds)) {
  enum { TRIES = 2000 };
  static const int64_t budgets[] = {2, 7, 9, 14, 25, 200};
  Random random = random_seeded(3, (uint64_t)_i);
  for (size_t i = 0; i < COUNT_OF(budgets); i++) {
    int winners = 0;
    for (int try = 0; try < TRIES; try++) {
      Verdict verdict = simulated_verdict(&random, _i, 0,
                                          &(Sequential){.budget = budgets[i], .pairs_for_tie = 30});
      winners += verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
    }
    ck_assert_msg(winners <= TRIES / 20, "%s, %d pairs: %d", score_kinds[_i], (int)budgets[i],
                  winners);
  }
}

TEST(a_real_lead_is_found_early_and_lies_in_the_interval) {
  enum { TRIES = 500 };
  Random random = random_seeded(4, 0);
  int64_t pairs = 0;
  int covered = 0;
  for (int try = 0; try < TRIES; try++) {
    Sequential test = {.budget = 200, .pairs_for_tie = 30};
    ck_assert_int_eq(simulated_verdict(&random, 0, 1, &test), VERDICT_BETTER);
    pairs += test.pairs;
    covered += sequential_finding(&test).low < -1 && sequential_finding(&test).high > -1;
  }
  ck_assert_int_lt(pairs, 35 * TRIES);
  ck_assert_int_ge(covered, 0.95 * TRIES);
}

TEST(the_answer_does_not_depend_on_the_number_of_jobs) {
  arena_write_maps();
  const char *command =
      "syrtis compare --bot simple --bot champion --seeds 15 pegs.json more-pegs.json --json";
  const char *without_times = "sed 's/\"bot_cpu_s\":[0-9.]*//g'";
  ck_assert_str_eq(arena_do("%s --jobs 1 | %s", command, without_times).out,
                   arena_do("%s --jobs 5 | %s", command, without_times).out);
}

TEST(it_stops_once_the_answer_is_clear) {
  arena_write_maps();
  const char *result =
      arena_do("syrtis compare --bot random --bot champion --json noughts.json").out;
  ASSERT_CONTAINS(result, "{\"verdict\":\"better\",\"winner\":\"champion\"");
  ck_assert_double_eq(arena_number(result, "pairs"), 20);
  ck_assert_double_eq(arena_number(result, "runs"), 40);
  result = arena_do("syrtis compare --bot champion --bot random --all --seeds 25 noughts.json").out;
  ASSERT_CONTAINS(result, "Pairs: 25.");
  ASSERT_CONTAINS(result, "random is worse than champion.");
}

TEST(a_bot_equals_itself) {
  arena_write_maps();
  const char *result = arena_do("syrtis compare --bot knuth --bot knuth --json pegs.json").out;
  ASSERT_CONTAINS(result, "{\"verdict\":\"equal\",\"winner\":null,\"difference\":0,");
  ck_assert_double_eq(arena_number(result, "pairs"), 30);
}

TEST(too_few_pairs_decide_nothing) {
  arena_write_maps();
  ASSERT_CONTAINS(arena_do("syrtis compare --bot field --bot false --seeds 6 dash.json").out,
                  "it takes 7 pairs");
  ASSERT_CONTAINS(arena_do("syrtis compare --bot field --bot false --seeds 7 dash.json").out,
                  "false is worse");
}

TEST(a_regression_comes_with_the_command_that_shows_it) {
  arena_write_maps();
  const char *result = arena_do("syrtis compare --bot champion --bot 'my bot=syrtis-bot -s simple' "
                                "--think-time 20 --seeds 4 --json "
                                "--worst 2 pegs.json more-pegs.json")
                           .out;
  const char *worst = strstr(result, "\"regressions\":[");
  const char *second = strstr(worst, "},{");
  ck_assert_double_ge(arena_number(worst, "candidate") - arena_number(worst, "baseline"),
                      arena_number(second, "candidate") - arena_number(second, "baseline"));
  ASSERT_CONTAINS(worst, "\"command\":\"syrtis match -v ");
  const char *options = strstr(worst, " -v ") + strlen(" -v ");
  const char *shown =
      arena_do("syrtis match --json %.*s", (int)strcspn(options, "\""), options).out;
  ck_assert_double_eq(arena_number(shown, "score"), arena_number(worst, "baseline"));
  ck_assert_double_eq(arena_number(strchr(shown, '\n'), "score"), arena_number(worst, "candidate"));
}

TEST(mistakes_are_named_before_anything_is_played) {
  arena_write_maps();
  ck_assert_int_eq(arena_run("syrtis compare --bot knuth pegs.json").status, 2);
  ck_assert_int_eq(arena_run("syrtis compare --bot a --bot b --rules none rover:open:1-2").status,
                   2);
  Finished missing = arena_run("syrtis compare --bot knuth --bot simple pegs.json missing.json");
  ck_assert_int_eq(missing.status, 1);
  ck_assert_str_eq(missing.out, "");
  ASSERT_CONTAINS(missing.err, "missing.json");
}

TEST(bots_that_cannot_play_are_not_called_equal) {
  arena_write_maps();
  Finished neither = arena_run("syrtis compare --bot ./old --bot ./new --json dash.json");
  ck_assert_int_eq(neither.status, 1);
  ck_assert_str_eq(neither.out, "");
  ASSERT_CONTAINS(neither.err, "there is nothing to compare");
  ASSERT_CONTAINS(arena_do("syrtis compare --bot ./old --bot random --seeds 1 noughts.json").out,
                  "./old ended each trial in a fault");
  ASSERT_CONTAINS(arena_run("mkdir old && syrtis compare --bot old --bot field dash.json").err,
                  "such as old/run");
}
