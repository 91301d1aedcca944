#include "server/games/ladders/world.h"
#include "tests/puzzles/support.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static const char *length_row(const int *figures) {
  return formatted("{'length':%d,'words':%d,'edges':%d,'loners':%d,'groups':%d,'biggest':%d,"
                   "'bridges':%d,'bridges_in_biggest':%d}",
                   figures[0], figures[1], figures[2], figures[3], figures[4], figures[5],
                   figures[6], figures[7]);
}

TEST_NEEDING(the_report_on_2of12inf_has_the_known_figures, 1, SHARED) {
  static const int table[][8] = {
      {3, 642, 3840, 11, 1, 631, 9, 9},           {4, 2547, 11477, 79, 19, 2416, 145, 126},
      {5, 5123, 12439, 613, 179, 3936, 829, 546}, {6, 8307, 11222, 2242, 670, 3944, 1799, 747},
      {9, 11768, 2426, 8135, 1467, 37, 1685, 15}, {12, 5067, 500, 4155, 433, 6, 430, 0}};
  const char *report = report_of(play_map(beale_map_path()));
  for (size_t i = 0; i < COUNT_OF(table); i++)
    ASSERT_CONTAINS(report, length_row(table[i]));
}

/* A triangle with a tail of two, a pair and a loner. */
#define WORDS "'words':['cat','bat','hat','cot','dot','elm','elk','sky','toad']"

static const char *small_map(const char *from, const char *to, const char *keys) {
  return formatted("{'game':'ladders'," WORDS ",'puzzles':[{'from':'%s','to':'%s'}]%s}", from, to,
                   keys);
}

TEST(the_report_counts_a_small_graph) {
  const char *report = report_of(play_map_json(small_map("bat", "dot", "")));
  ASSERT_CONTAINS(report, length_row((int[]){3, 8, 6, 1, 2, 5, 3, 2}));
  ASSERT_CONTAINS(report, "{'from':'bat','to':'dot','steps':3,'choices':2.3}");
}

TEST(a_ladder_scores_its_steps) {
  Trial *trial = play_start(play_map_json(small_map("BAT", "cot", "")), NULL, 1);
  play_send(trial, 0, "go hat;go cat;go cot;");
  ck_assert_str_eq(play_read(trial, 0),
                   "G ladders lockstep ;I 100 cat bat hat cot dot elm elk sky ;"
                   "T 0 bat cot ;T 1000 hat cot ;T 2000 cat cot ;E 3000 3 ;");
}

TEST(bad_steps_lose_the_run) {
  const Map *map = play_map_json(small_map("bat", "cot", ",'step_limit':2"));
  ASSERT_CONTAINS(run_after(map, "go cot;")->reason, "exactly one letter of \"bat\"");
  ASSERT_CONTAINS(run_after(map, "go bat;")->reason, "exactly one letter");
  ASSERT_CONTAINS(run_after(map, "go bats;")->reason, "exactly one letter");
  ASSERT_CONTAINS(run_after(map, "go rat;")->reason, "not in the list");
  ck_assert_str_eq(run_after(map, "go hat;go bat;")->outcome, "out_of_steps");
  ck_assert_double_eq(run_after(map, "go hat;go bat;")->score, 4);
  ck_assert_str_eq(run_after(map, "go cat;go cot;")->outcome, "arrived");
}

TEST(hopeless_puzzles_are_refused) {
  ASSERT_CONTAINS(play_map_error(small_map("bat", "elm", "")), "no ladder joins");
  ASSERT_CONTAINS(play_map_error(small_map("bat", "bat", "")), "the same");
  ASSERT_CONTAINS(play_map_error(small_map("bat", "toad", "")), "differ in length");
  ASSERT_CONTAINS(play_map_error(small_map("bat", "rat", "")), "\"rat\" is not in the word list");
  ASSERT_CONTAINS(play_map_error(small_map("bat", "dot", ",'step_limit':2")), "has 3 steps");
}

static const char *map_on_list(const char *list, const char *from, const char *to, int puzzles) {
  Text json = {0};
  text_format(&json, "{'game':'ladders','words':'%s','puzzles':[", scratch_file("words.txt", list));
  for (int i = 0; i < puzzles; i++)
    text_format(&json, "%s{'from':'%s','to':'%s'}", i ? "," : "", from, to);
  text_add(&json, "]}");
  return keep(json.data);
}

TEST_LOOP(lists_load_as_people_save_them, 5) {
  static const char *const lists[] = {
      "cat\ncot\ndot\n", "\357\273\277cat\r\ncot%\r\n\r\n dot \r\ncat", "CAT\rCOT\rDOT",
      "Cat\nCot\nDot\n", "# my list\nPat\ncat\ncat's\ncot\ncaf\xc3\xa9\ndot\n"};
  ASSERT_CONTAINS(report_of(play_map_json(map_on_list(lists[_i], "cat", "dot", 1))),
                  length_row((int[]){3, 3, 2, 0, 1, 3, 2, 2}));
}

TEST(limits_hold) {
  const char *longest = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
  const char *next = formatted("b%s", longest + 1);
  const char *list = formatted("%s\n%s\n%sa\n", longest, next, longest);
  ASSERT_CONTAINS(report_of(play_map_json(map_on_list(list, longest, next, 1000))),
                  "'words':2,'skipped_lines':1");
  ASSERT_CONTAINS(play_map_error(map_on_list(list, longest, next, 1001)), "1000");
  ASSERT_CONTAINS(play_map_error(map_on_list("cat,1\n", "cat", "cot", 1)), "one word a line");
  ck_assert_str_eq(play_map_error(small_map("bat", "dot", ",'step_limit':1000")), "");
  ASSERT_CONTAINS(play_map_error(small_map("bat", "dot", ",'step_limit':1001")), "step_limit");
}

TEST(a_list_holds_a_million_words) {
  Text list = {0};
  for (int number = 0; number < WORD_COUNT_LIMIT; number++) {
    for (int place = 0, rest = number; place < 5; place++, rest /= 26)
      text_add_char(&list, (char)('a' + rest % 26));
    text_add_char(&list, '\n');
  }
  ck_assert_str_eq(play_map_error(map_on_list(list.data, "aaaaa", "baaaa", 1)), "");
  text_add(&list, "more\n");
  ASSERT_CONTAINS(play_map_error(map_on_list(list.data, "aaaaa", "baaaa", 1)), "at most 1000000");
  text_free(&list);
}

/* Compares every pair of words, and so shares nothing with the rings. */
static int distance_by_hand(const LadderPuzzle *puzzle) {
  const WordGraph *graph = puzzle->graph;
  int *steps = keep(NEW(int, graph->count));
  steps[puzzle->from] = 1;
  for (int step = 1; !steps[puzzle->to]; step++)
    for (int word = 0; word < graph->count; word++)
      for (int other = 0; steps[word] == step && other < graph->count; other++)
        if (!steps[other] && word_differences(word_graph_spelling(graph, word),
                                              word_graph_spelling(graph, other)) == 1)
          steps[other] = step + 1;
  return steps[puzzle->to] - 1;
}

TEST_LOOP(champion_finds_shortest_ladders_of_the_length_asked_for, 6) {
  int steps = 1 + _i;
  const Map *map = generated("ladders", NULL, _i, formatted("letters=3 steps=%d", steps));
  const SeatResult *result = trial_result(play_strategy(map, "champion", NULL, 1), 0);
  for (int run = 0; run < map->facts.runs; run++) {
    ck_assert_int_eq(distance_by_hand(&((const LaddersMap *)map->data)->puzzles[run]), steps);
    ck_assert_double_eq(result->runs[run].score, steps);
  }
}

TEST(champion_finds_the_shortest_across_lengths) {
  const Map *map = play_map("doublets");
  const SeatResult *result = trial_result(play_strategy(map, "champion", NULL, 1), 0);
  for (int run = 0; run < map->facts.runs; run++)
    ck_assert_double_eq(result->runs[run].score, result->runs[run].details->value);
}

static double mean_choices(const char *style, const char *settings) {
  const char *report = report_of(generated("ladders", style, 1, settings));
  double sum = 0;
  int count = 0;
  for (; (report = strstr(report, "'choices':")); count++)
    sum += strtod(report += strlen("'choices':"), NULL);
  return sum / count;
}

TEST(the_generator_sets_the_difficulty) {
  ck_assert_double_eq_tol(mean_choices(NULL, "choices=6"), 6, 0.5);
  ck_assert_double_eq_tol(mean_choices(NULL, "choices=14"), 14, 0.5);
  ck_assert_double_gt(mean_choices("hard", "letters=4 steps=4"),
                      1.5 * mean_choices("easy", "letters=4 steps=4"));
  ASSERT_CONTAINS(generator_error("ladders", "letters=3 steps=2 choices=70"), "choices a step");
  ASSERT_CONTAINS(generator_error("ladders", "letters=30"), "no ladder");
}

TEST(a_map_made_from_a_list_plays_without_the_list) {
  const char *list = scratch_file("list.txt", "cat\ncot\ncog\ndog\nlonger\n");
  Finished made = shell_run("syrtis map generate ladders --set words=%s --set letters=3 "
                            "--set steps=3 --set puzzles=1 && rm %s",
                            list, list);
  Trial *trial = play_strategy(play_map(scratch_file("map.json", made.out)), "champion", NULL, 1);
  ck_assert_double_eq(trial_result(trial, 0)->score, 3);
}
