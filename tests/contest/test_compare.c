#include "common/base/alloc.h"
#include "server/contest/comparison.h"
#include "server/results/win_rate.h"
#include "tests/contest/arena.h"
#include "tests/contest/equal_bots.h"

TEST_LOOP(equal_bots_get_a_winner_in_at_most_one_try_of_twenty, COUNT_OF(score_kinds)) {
  enum { TRIES = 2000 };
  static const int64_t budgets[] = {2, 7, 9, 14, 25, 200};
  Random random = random_seeded(3, (uint64_t)_i);
  for (size_t i = 0; i < COUNT_OF(budgets); i++) {
    int winners = 0;
    for (int try = 0; try < TRIES; try++) {
      Verdict verdict = simulated_verdict(&random, _i, 0, &(Sequential){.budget = budgets[i]});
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
    Sequential test = {.budget = 200};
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
  const char *result =
      arena_do("syrtis compare --bot knuth --bot knuth --seeds 35 --json pegs.json").out;
  ASSERT_CONTAINS(result, "{\"verdict\":\"equal\",\"winner\":null,\"difference\":0,");
  ck_assert_double_eq(arena_number(result, "pairs"), 35);
  result =
      arena_do("syrtis compare --bot knuth --bot knuth --seeds 30 pegs.json pegs.json ./pegs.json")
          .out;
  ASSERT_CONTAINS(result, "lower is better.\nPairs: 30. ");
  ASSERT_CONTAINS(result, "No clear difference: every pair tied");
  ck_assert_ptr_null(strstr(result, "interval"));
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
  ASSERT_CONTAINS(arena_run("mkdir empty && syrtis compare --bot empty --bot field dash.json").err,
                  "add a script named run");
}

TEST(a_bot_that_crashes_now_and_then_is_not_equal) {
  arena_write_maps();
  arena_write_script("new.sh",
                     "echo >> starts; (($(wc -l < starts) % 32)) || { echo oops; exit 1; }\n"
                     "exec syrtis-bot --strategy knuth \"$@\"");
  const char *result =
      arena_do(
          "syrtis compare -j 1 --json --seeds 40 --logs logs --bot knuth --bot ./new.sh pegs.json")
          .out;
  ASSERT_CONTAINS(result, "\"verdict\":\"unclear\"");
  ASSERT_CONTAINS(result, "\"failures\":\"3 no_start\"");
  ck_assert_str_eq(arena_do("ls logs | wc -l; cat logs/*").out, "80\noops\n");
}

TEST(one_huge_loss_does_not_hide_a_defeat_in_every_pair) {
  Sequential test = {.budget = 11};
  for (int pair = 0; pair < 11; pair++)
    sequential_add(&test, 500, pair ? 600 : 100000);
  Finding finding = sequential_finding(&test);
  ck_assert(finding.verdict == VERDICT_WORSE && finding.by_count && finding.low < 0);
}

TEST_LOOP(a_mean_against_the_count_of_wins_is_explained, SIDES) {
  Comparison comparison = {.labels = {"old", "new"}, .test = {.budget = 30}, .worst_limit = 1};
  for (int pair = 0; pair < 30; pair++) {
    Side sides[SIDES] = {{.score = 100, .trials = 1}, {.score = 100, .trials = 1}};
    sides[_i].score = pair ? 99 : 5000;
    if (!pair)
      causes_add(&sides[_i].failures, span_of("crater"), 2);
    comparison_add(&comparison, sides,
                   (Regression){.map = alloc_format("map%d", pair), .command = alloc_string("")});
  }
  ck_assert_int_eq(sequential_finding(&comparison.test).verdict, VERDICT_UNCLEAR);
  Text out = {0};
  comparison_add_text(&out, &comparison);
  comparison_add_json(&out, &comparison);
  ASSERT_CONTAINS(out.data, formatted("disagree: %s won more pairs", comparison.labels[_i]));
  ASSERT_CONTAINS(out.data, formatted("Failed runs of %s: 2 crater.", comparison.labels[_i]));
  ASSERT_CONTAINS(out.data, _i ? "map0, seed 0 (100 to 5000): 2 crater"
                               : "map0, seed 0 (5000 to 100): 2 crater");
  ASSERT_CONTAINS(out.data, "\"disagree\":true");
  text_free(&out);
  comparison_free(&comparison);
}

TEST(two_seats_give_a_win_rate_an_elo_difference_and_whole_recordings) {
  const char *result = arena_do("syrtis compare --bot random --bot champion --json -j 4 --record "
                                "tapes tictactoe:all:1-30")
                           .out;
  const char *games = strstr(result, "\"games\":");
  double rate = (arena_number(games, "wins") + arena_number(games, "draws") / 2) / 40;
  ck_assert_double_eq(arena_number(games, "losses"), 0);
  ck_assert_double_eq_tol(arena_number(result, "win_rate"), rate, 0.001);
  ck_assert_double_eq_tol(1 / (1 + pow(10, -arena_number(result, "elo") / 400)), rate, 0.001);
  ck_assert_double_gt(arena_number(result, "elo_low"), 0);
  ck_assert_int_ge(
      strtol(arena_do("syrtis replay --verify tapes/* > verified && wc -l < verified").out, NULL,
             10),
      40);
}

TEST_LOOP(the_interval_of_a_win_rate_holds_the_true_one, 3) {
  enum { TRIES = 1000 };
  double truth = (double[]){0.5, 0.8, 0.98}[_i];
  Random random = random_seeded(5, (uint64_t)_i);
  int covered = 0;
  for (int try = 0; try < TRIES; try++) {
    Sequential shares = {.budget = 25};
    while (shares.pairs < shares.budget) {
      int wins = random_uniform(&random, 0, 1) < truth;
      wins += random_uniform(&random, 0, 1) < truth;
      sequential_add(&shares, 0, wins / 2.0);
    }
    covered += win_rate_of(&shares).low <= truth && truth <= win_rate_of(&shares).high;
  }
  ck_assert_int_ge(covered, 0.95 * TRIES);
}

TEST(a_small_gain_with_rare_crashes_is_seldom_called_better) {
  enum { TRIES = 1000 };
  Random random = random_seeded(6, 0);
  int praised = 0;
  for (int try = 0; try < TRIES; try++) {
    Sequential test = {.budget = 200, .worst_mean = 1000};
    while (test.pairs < test.budget && !sequential_finding(&test).verdict)
      sequential_add(&test, 100,
                     random_uniform(&random, 0, 1) < 0.02 ? 1000 : 98 + random_normal(&random));
    praised += sequential_finding(&test).verdict == VERDICT_BETTER;
  }
  ck_assert_int_le(praised, TRIES / 20);
}

TEST(folders_are_compared_as_they_would_play_in_a_contest) {
  arena_write_maps();
  arena_write_script("old/run", "exec syrtis-bot --strategy simple \"$@\"");
  arena_write_script("new/install", "cp real run");
  arena_write_script("new/real", "exec syrtis-bot --strategy knuth \"$@\"");
  const char *by_folder =
      arena_do("syrtis compare --seeds 5 --json --bot old --bot new pegs.json").out;
  const char *by_name =
      arena_do("syrtis compare --seeds 5 --json --bot simple --bot knuth pegs.json").out;
  ck_assert_double_eq(arena_number(by_folder, "difference"), arena_number(by_name, "difference"));
  ck_assert_ptr_null(strstr(by_folder, "\"faults\":5"));
}
