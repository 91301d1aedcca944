/* Tournaments on two cores, the cost of confinement, how each command and form of output grows, and
 * how often compare errs. An argument picks one part: cores, confinement, commands, forms, growth
 * or errors. */
#include "common/base/alloc.h"
#include "server/results/store.h"
#include "tests/contest/equal_bots.h"
#include "tests/support/play.h"
#include "tests/support/shell.h"

#include <sched.h>
#include <stdio.h>

enum { SHARDS = 4, MAPS = 10, REPEATS = 3 };

static Finished run(const char *command) {
  Finished finished = shell_run("cd %s && %s", scratch_path("."), command);
  if (finished.status)
    give_up("%s: %s", command, finished.err);
  return finished;
}

static double time_tournament(const char *cores, const char *arguments) {
  run("rm -rf timed.db*");
  double start = seconds_now();
  run(formatted("taskset -c %s syrtis tournament --store timed.db --lockstep %s", cores,
                arguments));
  return seconds_now() - start;
}

static void measure_cores(void) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  int cores[2];
  int count = 0;
  for (int core = 0; core < CPU_SETSIZE && count < 2; core++)
    if (CPU_ISSET(core, &allowed))
      cores[count++] = core;
  if (count < 2) {
    puts("A tournament on two cores: skipped, as there is only one");
    return;
  }
  const char *const loads[][2] = {
      {"rover, champion", "--bot champion --seeds 2 rover:open:1-6 rover:forest:1-6"},
      {"rover, field", "--bot field --seeds 2 rover:open:1-6 rover:forest:1-6"},
      {"Mastermind, confined", "--bot 'syrtis-bot -s knuth' --seeds 100 five-secrets"}};
  puts("A lockstep tournament        one core  two cores  times as fast");
  for (size_t i = 0; i < COUNT_OF(loads); i++) {
    double one = INFINITY;
    double two = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      one = fmin(one, time_tournament(formatted("%d", cores[0]), loads[i][1]));
      two = fmin(two, time_tournament(formatted("%d,%d", cores[0], cores[1]), loads[i][1]));
    }
    printf("  %-25s %7.2f s  %7.2f s  %.2f\n", loads[i][0], one, two, one / two);
  }
}

static void measure_confinement(void) {
  int trials = 100;
  double cpu_ms[2];
  for (int confined = 0; confined < 2; confined++) {
    const char *command = formatted("rm -f c.db; syrtis tournament --store c.db %s --seeds %d "
                                    "--bot 'syrtis-bot -s simple' five-secrets",
                                    confined ? "" : "--no-confine", trials);
    cpu_ms[confined] = 1000 * run(command).cpu_s / trials;
  }
  printf("CPU time for a short trial: %.1f ms confined, %.1f ms not\n", cpu_ms[1], cpu_ms[0]);
}

static void check(bool ok, const Error *error) {
  if (!ok)
    give_up("%s", error->message);
}

/* One shard of a league with made-up scores. */
static void write_shard(const char *path, int shard, int entries, int seeds) {
  Map map = *play_map("rover:open:1");
  Random random = random_seeded(1, (uint64_t)shard);
  RunResult *runs = NEW(RunResult, (size_t)map.facts.runs);
  int64_t *ids = NEW(int64_t, (size_t)entries);
  Error error;
  Store *store = store_open(path, STORE_WRITE, &error);
  check(store, &error);
  store_begin(store);
  Enrolled enrolled;
  for (int entry = 0; entry < entries; entry++) {
    check(store_enrol_entry(store, formatted("team %d", entry), "", &enrolled, &error), &error);
    ids[entry] = enrolled.id;
  }
  for (size_t position = 0; position < MAPS; position++) {
    map.name = (char *)formatted("map %zu", position);
    check(store_enrol_map(store, &map, position, &enrolled, &error), &error);
    for (int seed = 0; seed < seeds; seed++)
      check(store_enrol_seed(store, &map, (uint64_t)seed, &error), &error);
    for (int trial = shard; trial < entries * seeds; trial += SHARDS) {
      SeatResult seat = {.runs = runs};
      for (int i = 0; i < map.facts.runs; i++) {
        bool home = random_between(&random, 0, 9);
        runs[i] = (RunResult){.outcome = home ? "home" : "crater",
                              .success = home,
                              .score = home ? random_between(&random, 9000, 11000) + trial % entries
                                            : 40000};
        seat.score += runs[i].score;
      }
      StoredTrial stored = {
          .key = {enrolled.id, (uint64_t)(trial / entries), {ids[trial % entries]}, 0},
          .map = &map,
          .seats = {&seat}};
      check(store_add_trial(store, &stored, &error), &error);
    }
  }
  check(store_end(store, true, &error), &error);
  store_close(store);
  free(ids);
  free(runs);
}

static Finished quickest(const char *before, const char *command) {
  Finished best = {.cpu_s = INFINITY};
  for (int i = 0; i < REPEATS; i++) {
    run(before);
    Finished finished = run(command);
    best = finished.cpu_s < best.cpu_s ? finished : best;
  }
  return best;
}

static void measure_growth(void) {
  const int sizes[][2] = {{50, 100}, {50, 1000}, {500, 100}};
  Finished first[2];
  puts("Results (entries)    command    CPU time  memory   against the first");
  for (size_t size = 0; size < COUNT_OF(sizes); size++) {
    run("rm -f part-*.db");
    for (int shard = 0; shard < SHARDS; shard++)
      write_shard(scratch_path(formatted("part-%d.db", shard)), shard, sizes[size][0],
                  sizes[size][1]);
    Finished merged = quickest("rm -f all.db", "exec syrtis merge --store all.db part-*.db");
    Finished results[] = {merged, quickest(":", "exec syrtis standings all.db")};
    for (int i = 0; i < 2; i++) {
      first[i] = size ? first[i] : results[i];
      printf("  %9d (%3d)    %-9s %7.3f s  %4ld MB  %4.1f times the time, %.1f times the memory\n",
             MAPS * sizes[size][0] * sizes[size][1], sizes[size][0], i ? "standings" : "merge",
             results[i].cpu_s, results[i].peak_kb >> 10, results[i].cpu_s / first[i].cpu_s,
             (double)results[i].peak_kb / (double)first[i].peak_kb);
    }
  }
}

/* The trials take next to nothing, so that what is timed is the arena. */
static void measure_commands(void) {
  static const char *const commands[][2] = {
      {"match", "syrtis match --bot champion --bot random --seeds $((N / 2)) standard"},
      {"compare", "syrtis compare --all --bot champion --bot random --seeds $((N / 2)) standard"},
      {"tournament --record", "syrtis tournament --store c.db --record c.tapes --bot champion "
                              "--bot random --seeds $((N / 2)) standard"},
      {"the same, with nothing to play",
       "syrtis tournament --store c.db --bot champion --bot random --seeds $((N / 2)) standard"},
      {"standings --site", "syrtis standings --site c.site c.db"},
      {"standings --reports", "syrtis standings --reports c.reports c.db"}};
  double seconds[COUNT_OF(commands)][2];
  for (int size = 0; size < 2; size++) {
    run("rm -rf c.*");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
      double start = seconds_now();
      run(formatted("N=%d; %s > /dev/null", size ? 1000 : 100, commands[i][1]));
      seconds[i][size] = seconds_now() - start;
    }
  }
  puts("Tic-tac-toe                        100 trials  1,000 trials");
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    printf("  %-32s %8.3f s  %10.3f s\n", commands[i][0], seconds[i][0], seconds[i][1]);
}

static void measure_forms(void) {
  static const char *const forms[] = {"",         "--csv",       "--json",           "--html",
                                      "--trials", "--site site", "--reports reports"};
  const int sizes[][2] = {{50, 10}, {50, 100}, {500, 10}};
  for (size_t size = 0; size < COUNT_OF(sizes); size++) {
    run("rm -f part-*.db");
    for (int shard = 0; shard < SHARDS; shard++)
      write_shard(scratch_path(formatted("part-%d.db", shard)), shard, sizes[size][0],
                  sizes[size][1]);
    run(formatted("syrtis merge --store form-%zu.db part-*.db", size));
  }
  puts("CPU time of standings  5,000 results  10 times the seeds  10 times the entries");
  for (size_t form = 0; form < COUNT_OF(forms); form++) {
    printf("  %-18s", *forms[form] ? forms[form] : "the table");
    for (size_t size = 0; size < COUNT_OF(sizes); size++)
      printf(" %14.3f s  ",
             quickest("rm -rf site reports",
                      formatted("exec syrtis standings %s form-%zu.db > shown", forms[form], size))
                 .cpu_s);
    putchar('\n');
  }
}

static void measure_false_winners(void) {
  static const int64_t budgets[] = {7, 10, 20, 200, 1000};
  int tries = 10000;
  puts("Winners between equal bots, in %, after at most\n"
       "                            7     10     20    200   1000 pairs");
  for (int kind = 0; kind < (int)COUNT_OF(score_kinds); kind++) {
    Random random = random_seeded(1, (uint64_t)kind);
    printf("  %-20s", score_kinds[kind]);
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
      int winners = 0;
      for (int try = 0; try < tries; try++) {
        Verdict verdict = simulated_verdict(&random, kind, 0, &(Sequential){.budget = budgets[i]});
        winners += verdict == VERDICT_BETTER || verdict == VERDICT_WORSE;
      }
      printf("%7.1f", 100.0 * winners / tries);
    }
    putchar('\n');
  }
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*measure)(void);
  } parts[] = {{"cores", measure_cores},       {"confinement", measure_confinement},
               {"commands", measure_commands}, {"forms", measure_forms},
               {"growth", measure_growth},     {"errors", measure_false_winners}};
  bool found = false;
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    if (argc == 1 || !strcmp(argv[1], parts[i].name)) {
      parts[i].measure();
      found = true;
    }
  }
  if (!found)
    give_up("there is no part named %s", argv[1]);
  return 0;
}
