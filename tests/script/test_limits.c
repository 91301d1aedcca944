#include "common/base/alloc.h"
#include "tests/script/random_program.h"
#include "tests/script/support.h"

#define FOR_EVER "while true:\n "

static const char *const excesses[][2] = {
    {FOR_EVER "pass", "100000 instructions in this test"},
    {"f:\n recurse\nf", "instructions"},
    {"f:\n tail-call @f\nf", "instructions"},
    {"for i range 1 pow 2 60:\n pass", "instructions"},
    {FOR_EVER "try:\n  while true:\n   pass\n catch error:\n  pass", "instructions"},
    {"f:\n + 1 f\nf", "t.deja:2: \"f\": over the limit of 200 nested calls"},
    {FOR_EVER "1", "1000 values on the stack"},
    {"f:\n recurse 1\nf", "values on the stack"},
    {"f n:\n if n:\n  1 1 1 1 1 1 1 1 1 1 f -- n\nf 150", "values on the stack"},
    {"rep pow 10 30 0", "values on the stack"},
    {"make-blob pow 10 30", "t.deja:1: \"make-blob\": over the limit of 1 MB of memory"},
    /* Small values whose contents would take for ever to go through. */
    {"local twin:\n 0\n repeat 99:\n  & dup\n= twin twin", "t.deja:5: \"=\": over the limit"},
    {"0\nrepeat 99:\n & dup\n!.", "t.deja:4: \"!.\": over the limit"},
    {"set :l []\nrepeat 999:\n push-to l l\n!. l", "t.deja:4: \"!.\": over the limit"},
    {"set :d {}\nrepeat 999:\n set-to d sqrt -1 0", "t.deja:3: \"set-to\": over the limit"},
};

TEST_LOOP(a_limit_ends_the_program_and_is_named, COUNT_OF(excesses)) {
  Outcome outcome = run_kept(excesses[_i][0], small_limits, 100000, false);
  ck_assert_int_eq(outcome.ending, VM_OVER_LIMIT);
  ASSERT_CONTAINS(outcome.failure.message, excesses[_i][1]);
}

TEST(calls_with_many_variables_run_out_of_room_before_they_are_too_deep) {
  Text source = {0};
  text_add(&source, "f:\n");
  for (int i = 0; i < 100; i++)
    text_format(&source, " local :v%d 0\n", i);
  text_add(&source, " f\nf");
  ASSERT_CONTAINS(run_kept(keep(source.data), small_limits, INT64_MAX, false).failure.message,
                  "128 KB for the variables of nested calls");
}

static int64_t cost_of(const char *source) {
  Outcome outcome = run_text(source);
  ck_assert_msg(!outcome.ending, "%s", outcome.failure.message);
  return outcome.instructions;
}

TEST(a_budget_holds_to_the_instruction) {
  const char *source = "set :n 0\nrepeat 100:\n set :n + n 1";
  ck_assert(!run_kept(source, small_limits, cost_of(source), false).ending);
  ck_assert(run_kept(source, small_limits, cost_of(source) - 1, false).ending);
  /* Four words, and two instructions for the loop. */
  ck_assert_int_eq(cost_of("set :n 0\nrepeat 200:\n set :n + n 1") - cost_of(source), 100 * 6);
}

/* Under the sanitizers this shows that nothing is lost, wherever it stops. */
TEST(a_program_can_be_stopped_at_any_point) {
  const char *source = "f:\n if 1:\n  local :x sort keys { x 1 }\n  !. x\nset :x 2\nf";
  int64_t cost = cost_of(source);
  for (int64_t budget = cost - 1; budget >= 0; budget -= 1 + (cost - budget) / 100)
    ck_assert_int_eq(run_kept(source, small_limits, budget, false).ending, VM_OVER_LIMIT);
}

static const char *const long_words[] = {
    "copy l",   "reversed copy l", "sort l",         "flatten l",    "keys d",
    "copy d",   "chars s",         "split s \"b\"",  "find s \"b\"", "count s \"b\"",
    "= s twin", "concat( s s )",   "slice s 1 -1",   "is-digit s",   "to-num s",
    "!print s", "!encode!utf-8 s", "make-blob size", "rep size 0",   "each l"};

static int64_t cost_at_size(const char *word, int size) {
  const char *setup = formatted("set :size %d\n"
                                "set :l list range 1 size\n"
                                "set :d set{ flatten l }\n"
                                "set :s concat [ rep size \"1\" ]\n"
                                "set :twin concat( s )\n",
                                size);
  return cost_of(formatted("%sclear %s", setup, word)) - cost_of(setup);
}

TEST_LOOP(a_long_word_is_charged_by_its_work, COUNT_OF(long_words)) {
  ck_assert_int_ge(cost_at_size(long_words[_i], 9000) - cost_at_size(long_words[_i], 1000), 1000);
}

TEST(neither_calls_nor_nested_values_use_the_c_stack) {
  const char *path = scratch_file("deep.deja", "depth n:\n"
                                               " if n:\n"
                                               "  return ++ depth -- n\n"
                                               " 0\n"
                                               "chain:\n"
                                               " :end\n"
                                               " repeat 100000:\n"
                                               "  & swap 1\n"
                                               "[]\n"
                                               "repeat 100000:\n"
                                               " push-through []\n"
                                               "!.( depth 200000 = chain chain )\n"
                                               "!. len !encode!quoted chain\n"
                                               "clear call rep 100000 @call 1");
  Finished deep = shell_run("ulimit -s 256; syrtis-bot --run %s", path);
  ck_assert_str_eq(deep.out, "200000 true\n400004\n");
}

TEST(cycles_are_collected) {
  const char *source = "knot:\n"
                       " local :l [ {} ]\n"
                       " local self:\n"
                       "  self l\n"
                       " set-to l! 0 :all [ l @self ]\n"
                       " push-to l yield\n"
                       "repeat 20000:\n"
                       " call dup knot";
  Outcome outcome = run_kept(source, small_limits, INT64_MAX, false);
  ck_assert_msg(!outcome.ending, "%s", outcome.failure.message);
}

/* Some keep more than the limit only for a moment, between two checks or at one. */
TEST_LOOP(memory_runs_out_at_the_same_word_whenever_the_collector_runs, 12) {
  const char *source = formatted("for round range 1 40:\n"
                                 " local :kept []\n"
                                 " repeat + %d round:\n"
                                 "  push-to kept make-blob 20000\n"
                                 "  drop make-blob 7000\n"
                                 " !. round",
                                 3 * _i);
  Outcome lazy = run_kept(source, small_limits, INT64_MAX, false);
  Outcome eager = run_kept(source, small_limits, INT64_MAX, true);
  ck_assert(outcomes_agree(&lazy, &eager));
  if (_i <= 3)
    ck_assert_int_eq(lazy.ending, VM_RETURNED);
  if (_i >= 7)
    ASSERT_CONTAINS(lazy.failure.message, "over the limit of 1 MB of memory");
}

TEST(collecting_at_every_chance_changes_no_program) {
  Text source = {0};
  const char *const *path = paths_matching("tests/script/*/*.deja");
  for (uint64_t seed = 0; seed < 60; seed++) {
    text_truncate(&source, 0);
    if (*path)
      text_add(&source, contents_of(*path++));
    else
      random_program(seed, &source);
    Outcome lazy = run_kept(source.data, small_limits, 60000, false);
    Outcome eager = run_kept(source.data, small_limits, 60000, true);
    ck_assert_msg(outcomes_agree(&lazy, &eager), "%.3000s", source.data);
  }
  text_free(&source);
}

/* A change here changes which scripts keep within their budgets. */
TEST(the_counts_are_pinned) {
  int64_t total = 0;
  for (const char *const *path = paths_matching("tests/script/*/*.deja"); *path; path++)
    total += cost_of(contents_of(*path)) - cost_of(formatted("return\n%s", contents_of(*path)));
  ck_assert_int_eq(total, 2247466);
}

TEST(the_largest_and_deepest_scripts_compile) {
  ck_assert_str_eq(output_of(formatted("!. len [ %s]", repeated("1 ", 130000))), "130000\n");
  Text nested = {0};
  for (int level = 0; level < NESTING_LIMIT; level++)
    text_format(&nested, "%*sif 1:\n", level, "");
  keep(nested.data);
  const char *indentation = repeated(" ", NESTING_LIMIT);
  ck_assert_str_eq(output_of(formatted("%s%s!. 1", nested.data, indentation)), "1\n");
  ASSERT_CONTAINS(
      run_text(formatted("%s%sif 1:\n%s 1", nested.data, indentation, indentation)).failure.message,
      "limit of 100 deep");
}
