#include "common/games/ladders/flood.h"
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

static bool are_neighbours(const WordGraph *graph, int a, int b) {
  return word_differences(word_graph_spelling(graph, a), word_graph_spelling(graph, b)) == 1;
}

/* Compares every pair of words, and so shares nothing with the rings. It leaves out the edge from
 * `origin` to `cut`. */
static const int *steps_by_hand(const WordGraph *graph, int origin, int cut) {
  int *steps = keep(NEW(int, graph->count)), *order = keep(NEW(int, graph->count));
  memset(steps, 0xff, graph->count * sizeof *steps);
  steps[ *order = origin] = 0;
  for (int done = 0, count = 1; done < count; done++)
    for (int other = 0; other < graph->count; other++)
      if (steps[other] < 0 && (done || other != cut) && are_neighbours(graph, order[done], other))
        steps[order[count++] = other] = steps[order[done]] + 1;
  return steps;
}

/* Five places vary, spread over a word of any length from 5 to the longest. */
TEST_LOOP(floods_edges_and_bridges_match_a_search_of_all_pairs, WORD_LETTER_LIMIT - 4) {
  Random random = random_seeded((uint64_t)_i, 0);
  LaddersMap map = {0};
  int letters = 5 + _i, edges = 0, bridges = 0;
  while (map.lexicon.count < 70) {
    char word[] = "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz";
    for (int i = 0; i < 5; i++)
      word[i * (letters - 1) / 4] = "amz"[random_between(&random, 0, 2)];
    ck_assert(lexicon_add(&map.lexicon, (Span){word, (size_t)letters}, &(Error){0}));
  }
  WordGraph *graph = &map.lexicon.graphs[letters];
  word_graph_link(graph);
  WordFlood flood = {0};
  for (int from = 0; from < graph->count; from++) {
    int to = random_between(&random, 0, graph->count - 1);
    const int *there = steps_by_hand(graph, from, NO_WORD);
    const int *back = steps_by_hand(graph, to, NO_WORD);
    word_flood_between(&flood, graph, from, to);
    for (int word = 0; word < graph->count; word++) {
      bool on_shortest = there[to] >= 0 && there[word] + back[word] == there[to];
      if (on_shortest || flood.steps[word] >= 0)
        ck_assert_int_eq(flood.steps[word], there[word]);
      if (word < from && there[word] == 1) {
        edges++;
        bridges += steps_by_hand(graph, from, word)[word] < 0;
      }
    }
  }
  cJSON *report = cJSON_CreateObject();
  ladders_describe(&map, report);
  const cJSON *row = cJSON_GetObjectItem(report, "lengths")->child;
  ck_assert_int_eq(cJSON_GetObjectItem(row, "edges")->valueint, edges);
  ck_assert_int_eq(cJSON_GetObjectItem(row, "bridges")->valueint, bridges);
  cJSON_Delete(report);
  word_flood_free(&flood);
  lexicon_free(&map.lexicon);
}

TEST_LOOP(champion_finds_shortest_ladders_of_the_length_asked_for, 6) {
  int steps = 1 + _i;
  const Map *map = generated("ladders", NULL, _i, formatted("letters=3 steps=%d", steps));
  const SeatResult *result = trial_result(play_strategy(map, "champion", NULL, 1), 0);
  for (int run = 0; run < map->facts.runs; run++) {
    const LadderPuzzle *puzzle = &((const LaddersMap *)map->data)->puzzles[run];
    ck_assert_int_eq(steps_by_hand(puzzle->graph, puzzle->from, NO_WORD)[puzzle->to], steps);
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
