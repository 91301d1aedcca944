/* The puzzles' targets. With any argument, it reads ten times as many pictures. */
#include "common/games/garden/solver.h"
#include "server/games/ladders/world.h"
#include "tests/bench/sorting.h"
#include "tests/puzzles/support.h"
#include "tests/support/shell.h"

#include <stdio.h>
#include <time.h>

static double cpu_now(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

static Finished run(const char *command, double *wall_s) {
  double start = seconds_now();
  Finished finished = shell_run("%s", command);
  *wall_s = seconds_now() - start;
  if (finished.status)
    give_up("%s: %s", command, finished.err);
  return finished;
}

static void note_slowest(void *context, int seat, double cpu_s) {
  (void)seat;
  double *slowest = context;
  *slowest = greater(*slowest, cpu_s);
}

static void bench_mastermind(const char *strategy, const char *target) {
  double slowest = 0;
  Bout bout = {.setup = {.map = play_map("classic"), .seed = 1, .labels = {strategy}},
               .on_reply = note_slowest,
               .context = &slowest};
  const SeatResult *result = trial_result(play_bout(&bout), 0);
  double worst = 0;
  for (int i = 0; i < bout.setup.map->facts.runs; i++)
    worst = greater(worst, result->runs[i].score);
  double wall_s = 0;
  run(formatted("syrtis match --lockstep --bot %s classic", strategy), &wall_s);
  printf("mastermind %s: %.0f guesses, at worst %.0f; slowest reply %.3f s of CPU; "
         "match over TCP %.2f s (target: %s)\n",
         strategy, result->score, worst, slowest, wall_s, target);
}

static void bench_ladders(void) {
  if (!shared_is_present("the 2of12inf report"))
    return;
  double wall_s = 0;
  Finished finished = run(formatted("syrtis map check %s", beale_map_path()), &wall_s);
  printf("ladders: map check on 2of12inf %.3f s, %.3f s of CPU (target: under 0.2 s)\n", wall_s,
         finished.cpu_s);
}

/* Random words of six letters, from an alphabet that gives each 16 to 22 neighbours. */
static void bench_long_list(int count, int alphabet) {
  Random random = random_seeded(1, 0);
  WordGraph graph = {0};
  Text list = {0};
  while (graph.count < count) {
    char word[] = "......\n";
    for (int place = 0; place < 6; place++)
      word[place] = (char)('a' + random_between(&random, 0, alphabet - 1));
    if (word_graph_add(&graph, (Span){word, 6}))
      text_add(&list, word);
  }
  const char *words = scratch_file("words.txt", list.data);
  const char *map =
      scratch_file("map.json", formatted("{\"game\": \"ladders\", \"words\": \"%s\", "
                                         "\"puzzles\": [{\"from\": \"%.6s\", \"to\": \"%.6s\"}]}",
                                         words, list.data, list.data + 7));
  double check_s, generate_s, match_s;
  run(formatted("syrtis map check %s", map), &check_s);
  run(formatted("syrtis map generate ladders --set letters=6 --set words=%s -o /dev/null", words),
      &generate_s);
  run(formatted("syrtis match --bot champion %s", map), &match_s);
  printf("ladders, %d words: map check %.2f s, map generate %.2f s, match %.2f s\n", count, check_s,
         generate_s, match_s);
  word_graph_free(&graph);
  text_free(&list);
}

static void bench_solver(int boards) {
  const Map *map = generated("garden", "standard", 1, formatted("boards=%d", boards));
  const GardenMap *garden = map->data;
  double *times = keep(NEW(double, boards));
  for (int i = 0; i < boards; i++) {
    double start = cpu_now();
    garden_solve(&garden->boards[i], INT32_MAX);
    times[i] = 1000 * (cpu_now() - start);
  }
  sort_timings(times, (size_t)boards);
  int cleared = count_successes(play_strategy(map, "champion", NULL, 1));
  printf("garden: champion cleared %d of %d boards; search: median %.3f ms, 99 %% %.2f ms, "
         "slowest %.1f ms (target: all, median under 1 ms)\n",
         cleared, boards, times[boards / 2], times[boards - boards / 100], times[boards - 1]);
}

static void bench_sight(int boards) {
  int misread = 0;
  double cpu_s = 0;
  for (int seed = 1; seed <= boards; seed++) {
    const Map *map = generated("garden", "sight", seed, "boards=1");
    Trial *trial = play_start(map, NULL, seed);
    Span messages = span_of(play_read(trial, 0));
    double start = cpu_now();
    misread += count_misread(map, messages);
    cpu_s += cpu_now() - start;
    play_free(trial);
    play_free(map);
  }
  printf("garden: %d cells misread on %d pictured boards, each in its own alphabet; "
         "%.2f ms a board (target: none)\n",
         misread, boards, 1000 * cpu_s / boards);
}

int main(int argc, char **argv) {
  (void)argv;
  bench_solver(GARDEN_BOARD_LIMIT);
  bench_sight(argc > 1 ? 10000 : 1000);
  bench_ladders();
  bench_long_list(WORD_COUNT_LIMIT / 10, 8);
  bench_long_list(WORD_COUNT_LIMIT, 12);
  bench_mastermind("knuth", "5801, at worst 5, under 1 s");
  bench_mastermind("champion", "5625");
}
