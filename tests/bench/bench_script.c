/* Déjà Vu's speed beside its peers, its start, and the longest that a reply's budget can take.
 * Usage: script [PYTHON [VU]], where VU is the program that gvx/deja builds. */
#include "client/script/bot.h"
#include "common/base/alloc.h"
#include "common/base/geometry.h"
#include "server/support/file.h"
#include "tests/script/run.h"
#include "tests/support/shell.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 3, STARTS = 300 };

static void time_workload(const char *name, const char *python, const char *reference) {
  /* The reference writes its byte code beside the program, and so compiles it only once. */
  const char *path = scratch_file(formatted("%s.deja", name),
                                  contents_of(formatted("tests/bench/scripts/%s.deja", name)));
  const char *commands[] = {formatted("syrtis-bot --run %s", path),
                            formatted("%s tests/bench/scripts/%s.py", python, name),
                            reference ? formatted("%s %s", reference, path) : NULL};
  double best[] = {INFINITY, INFINITY, INFINITY};
  const char *answer = NULL;
  for (int round = 0; round < ROUNDS; round++) {
    for (size_t i = 0; i < COUNT_OF(commands) && commands[i]; i++) {
      Finished finished = shell_run("exec %s", commands[i]);
      answer = answer ? answer : finished.out;
      if (finished.status || strcmp(finished.out, answer) != 0)
        give_up("%s gave another answer: %s%s", commands[i], finished.out, finished.err);
      best[i] = lesser(best[i], finished.cpu_s);
    }
  }
  printf("  %-13s %4.0f ms   Python %4.1f times as long", name, 1000 * best[0], best[1] / best[0]);
  puts(reference ? formatted("   reference %4.1f times", best[2] / best[0]) : "");
}

static void time_start(void) {
  const char *argv[] = {keep(file_beside_program("../syrtis-bot")), "--run",
                        "client/kits/deja/rover.deja", NULL};
  double started = seconds_now();
  for (int i = 0; i < STARTS; i++) {
    pid_t child = 0;
    int status = 0;
    if (posix_spawn(&child, argv[0], NULL, NULL, (char *const *)argv, environ) ||
        waitpid(child, &status, 0) < 0 || status)
      give_up("the script failed");
  }
  printf("Starting, compiling and running the rover's kit\n  %.2f ms\n",
         1000 * (seconds_now() - started) / STARTS);
}

/* Each is what comes first, and then what is done for ever. */
static const char *const hard_work[][3] = {
    {"arithmetic", "set :n 0", "set :n + 1 * n 0.5"},
    {"trigonometry", "", "drop atan2 sin pow 10 300 3"},
    {"fractions", "", "drop + 701408733/1134903170 433494437/701408733"},
    {"numbers as text", "set :n / 1 pow 3 600", "drop to-num to-str n"},
    {"errors", "", "try:\n  / 1 0\n catch value-error:\n  pass"},
    {"searching text", "set :s concat [ rep 100000 \"a\" ]", "drop count s \"aaaaaaab\""},
    {"sorting", "set :l [ rep 20000 0 ]\nfor i range 0 19999:\n set-to l i random-int",
     "drop sort copy l"},
    {"a large dictionary", "set :d {}\nrepeat 1000000:\n set-to d random-int 0",
     "drop has d random-int"},
    {"garbage, near the limit", "set :l []\nrepeat 1700000:\n push-to l & 1 2", "drop & 1 2"},
};

static double seconds_for(const char *source, int64_t budget, int64_t *spent) {
  VmOptions options = program_options;
  options.memory_bytes = SCRIPT_MEMORY_LIMIT;
  double started = cpu_seconds_now();
  Outcome outcome = run_program(span_of(source), options, budget, false);
  if (outcome.ending && outcome.instructions <= budget)
    give_up("%s", outcome.failure.message);
  *spent = outcome.instructions;
  return cpu_seconds_now() - started;
}

static void time_budgets(void) {
  enum { REPLIES = 30 };
  puts("A reply that spends its whole budget on");
  for (size_t i = 0; i < COUNT_OF(hard_work); i++) {
    int64_t spent = 0;
    double first_s = seconds_for(hard_work[i][1], INT64_MAX, &spent);
    double all_s = seconds_for(formatted("%s\nwhile true:\n %s", hard_work[i][1], hard_work[i][2]),
                               spent + REPLIES * REPLY_BUDGET, &spent);
    printf("  %-24s %4.1f ms\n", hard_work[i][0], 1000 * (all_s - first_s) / REPLIES);
  }
}

int main(int argc, char **argv) {
  static const char *const workloads[] = {"recursion", "loops", "lists", "dictionaries", "search"};
  const char *python = argc > 1 ? argv[1] : "python3";
  printf("Scripts, beside %s", shell_run("%s --version", python).out);
  for (size_t i = 0; i < COUNT_OF(workloads); i++)
    time_workload(workloads[i], python, argc > 2 ? argv[2] : NULL);
  time_start();
  time_budgets();
  return 0;
}
