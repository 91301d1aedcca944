/* What whole commands cost: the runner's share of a trial, and a map at two sizes. */
#include "common/base/geometry.h"
#include "server/support/file.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIALS = 300, ROUNDS = 5 };

typedef struct Cost {
  double seconds;
  long peak_kb;
} Cost;

static Cost best_cost(const char *command) {
  Cost best = {INFINITY, 0};
  for (int round = 0; round < ROUNDS; round++) {
    double started = seconds_now();
    Finished finished = shell_run("exec %s >/dev/null", command);
    if (finished.status)
      give_up("%s failed: %s", command, finished.err);
    best = (Cost){lesser(best.seconds, seconds_now() - started), finished.peak_kb};
  }
  return best;
}

/* The same bot, started directly, against a server that is already running. */
static double bare_seconds(const char *map) {
  Started server = shell_start("syrtis serve -p 0 --lockstep %s", map);
  const char *argv[] = {
      keep(file_beside_program("../syrtis-bot")), "--strategy", "field", "127.0.0.1",
      formatted("%d", shell_await_port(server)),  NULL};
  double best = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    double started = seconds_now();
    for (int i = 0; i < TRIALS; i++) {
      pid_t bot = 0;
      int status = 0;
      if (posix_spawn(&bot, argv[0], NULL, NULL, (char *const *)argv, environ) ||
          waitpid(bot, &status, 0) < 0 || status)
        give_up("the bot failed");
    }
    best = lesser(best, seconds_now() - started);
  }
  shell_stop(server, SIGTERM);
  return best;
}

static void time_runner(void) {
  const char *map = dash_map();
  double bare_ms = 1000 * bare_seconds(map) / TRIALS;
  Cost match = best_cost(
      formatted("syrtis match --lockstep --jobs 1 --seeds %d --bot field %s", TRIALS, map));
  double match_ms = 1000 * match.seconds / TRIALS;
  printf("A trial in match (target: under 5 ms more than the bot started bare)\n"
         "  %.2f ms   bare %.2f ms   %.2f ms more\n",
         match_ms, bare_ms, match_ms - bare_ms);
}

/* Written by awk, so that this process stays small: a child's peak memory starts from it. */
static const char *map_with(int boulders) {
  const char *path = scratch_path(formatted("%d.json", boulders));
  shell_run("awk -v n=%d 'BEGIN { s = 20 * sqrt(n); "
            "printf \"{\\\"game\\\": \\\"rover\\\", \\\"size\\\": %%d, \\\"boulders\\\": [\", s; "
            "for (i = 0; i < n; i++) printf \"%%s{\\\"x\\\": %%.3f, \\\"y\\\": %%.3f, \\\"r\\\": "
            "2}\\n\", "
            "i ? \",\" : \"\", s * (rand() - 0.5), s * (rand() - 0.5); "
            "print \"], \\\"runs\\\": [{\\\"vehicle\\\": {\\\"x\\\": 90, \\\"y\\\": 0}}]}\" }' >%s",
            boulders, path);
  return path;
}

static void time_maps(void) {
  static const char *const commands[] = {"map check", "map render",
                                         "match --lockstep --bot champion"};
  const char *small_map = map_with(10000);
  const char *large_map = map_with(100000);
  puts("A map of 100,000 boulders beside one of 10,000 (target: at most 12 times)");
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    Cost small = best_cost(formatted("syrtis %s %s", commands[i], small_map));
    Cost large = best_cost(formatted("syrtis %s %s", commands[i], large_map));
    printf("  %-32s %4.0f ms, %4.1f times   %3ld MB, %3.1f times\n", commands[i],
           1000 * large.seconds, large.seconds / small.seconds, large.peak_kb >> 10,
           (double)large.peak_kb / (double)small.peak_kb);
  }
}

int main(void) {
  time_runner();
  time_maps();
  return 0;
}
