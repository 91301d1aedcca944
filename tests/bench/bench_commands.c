/* What each subcommand that ends by itself costs, at a usual size and at ten times that; and what
 * `match` adds to a trial. An argument picks the rows whose names have it. */
#include "common/base/alloc.h"
#include "common/base/geometry.h"
#include "server/support/file.h"
#include "tests/bench/sized_maps.h"
#include "tests/support/small_maps.h"

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIALS = 200, ROUNDS = 3 };
/* A command is not repeated once it has taken this long in all. */
static const double ENOUGH_S = 0.4;

/* The commands run in a folder for their size, with that size in $n and the input's path in $in.
 * What one row leaves there, the later rows of its group use. */
typedef struct Row {
  const char *name, *unit;
  int usual_size;
  SizedInput *input;   /* or NULL */
  const char *prepare; /* before each round, untimed; or NULL */
  const char *command;
} Row;

static const char *dash(int size) {
  (void)size;
  return dash_map();
}

/* A run that lasts so many seconds. */
static const char *long_run(int seconds) {
  return scratch_file(formatted("long-%d.json", seconds),
                      formatted("{\"game\": \"rover\", \"size\": 100000, \"timeLimit\": %d000, "
                                "\"runs\": [{\"vehicle\": {\"x\": 45000, \"y\": 0}}]}",
                                seconds));
}

#define RECORDED "test -e run.gz || syrtis match --lockstep --bot field --record run.gz $in"
#define LEAGUE "tournament --lockstep --seed 1 --seeds $((n / 2)) --bot a=field --bot b=field $in"
#define STORED "test -e league.db || syrtis " LEAGUE " --store league.db"
#define TEAMS "rm -rf teams.db*; seq -f team%g $n >teams.txt"
#define ENTRY                                                                                      \
  "test -e entry || { syrtis new-bot --lang deja --game tictactoe entry && cd entry && "           \
  "seq $n | xargs touch; }"

static const Row rows[] = {
    {"map check", "boulders", 10000, rover_boulders, NULL, "map check $in"},
    {"map check", "ground points", 200, lander_points, NULL, "map check $in"},
    {"map check", "columns", 200, platformer_columns, NULL, "map check $in"},
    {"map check", "coins", 50, platformer_coins, NULL, "map check $in"},
    {"map check", "words", 50000, ladders_words, NULL, "map check $in"},
    {"map check", "boards", 500, garden_boards, NULL, "map check $in"},
    {"map check", "rally boulders", 6, rally_boulders, NULL, "map check $in"},
    {"map check", "maps", 200, NULL, NULL, "map check tictactoe:all:1-$n"},
    {"map render", "boulders", 10000, rover_boulders, NULL, "map render $in"},
    {"map render", "columns", 200, platformer_columns, NULL, "map render $in"},
    {"map generate", "boards", 500, NULL, NULL, "map generate garden --set boards=$n"},
    {"map generate", "words", 50000, word_list, NULL,
     "map generate ladders --set letters=5 --set words=$in"},
    {"map import", "columns", 200, NULL,
     "for tile in - - - - - - - - - - - - - X; do yes -- $tile | head -$n | tr -d '\\n'; echo; "
     "done >level.txt",
     "map import --from smb level.txt"},
    {"match", "boulders", 10000, rover_boulders, NULL, "match --lockstep --bot field $in"},
    {"match", "trials", 50, dash, NULL, "match --lockstep --seeds $n --bot field $in"},
    {"match --record", "seconds", 60, long_run, NULL,
     "match --lockstep --bot field --record run.gz $in"},
    {"replay --verify", "seconds", 60, long_run, RECORDED, "replay --verify run.gz"},
    {"replay --last-second", "seconds", 60, long_run, RECORDED, "replay --last-second run.gz"},
    {"replay --bot", "seconds", 60, long_run, RECORDED, "replay --bot field run.gz"},
    {"view -o", "seconds", 60, long_run, RECORDED, "view -o - run.gz"},
    {"view -o", "recordings", 30, dash,
     "test -e many || syrtis match --lockstep --seeds $n --bot field --record many $in",
     "view -o - many"},
    {"compare", "trials", 50, dash, NULL,
     "compare --all --seeds $((n / 2)) --bot a=field --bot b=field $in"},
    {"tournament", "trials", 100, dash, "rm -f league.db*", LEAGUE " --store league.db"},
    {"tournament, resumed", "trials", 100, dash, STORED, LEAGUE " --store league.db"},
    {"standings", "trials", 100, dash, STORED, "standings league.db"},
    {"standings --html", "trials", 100, dash, STORED, "standings --html league.db"},
    {"standings --trials", "trials", 100, dash, STORED, "standings --trials league.db"},
    {"merge", "trials", 100, dash, STORED "; rm -f merged.db*",
     "merge --store merged.db league.db"},
    {"tournament --dry-run", "entries", 20, NULL,
     "mkdir -p entries; for i in $(seq $n); do printf 'on-message:\\n pass' >entries/$i.deja; done",
     "tournament --dry-run --entries entries five-secrets"},
    {"host --teams", "teams", 100, NULL, TEAMS, "host --store teams.db --teams teams.txt"},
    {"season --teams", "teams", 100, NULL, TEAMS, "season --store teams.db --teams teams.txt"},
    {"check-bot", "files", 200, NULL, ENTRY, "check-bot --game tictactoe entry"},
    {"connect", "seconds", 60, long_run, NULL, "connect --bot field 127.0.0.1 $port"},
    {"new-bot", NULL, 0, NULL, "rm -rf new", "new-bot new"},
    {"map list", NULL, 0, NULL, NULL, "map list"},
};

typedef struct Cost {
  double seconds;
  long peak_kb;
} Cost;

static Finished run(const char *setting, const char *command) {
  Finished finished = shell_run("%s && { %s; } >/dev/null", setting, command);
  if (finished.status)
    give_up("%s failed: %s", command, finished.err);
  return finished;
}

static Cost cost_of(const Row *row, int size) {
  const char *input = row->input ? row->input(size) : "";
  const char *folder = scratch_path(formatted("size-%d", size));
  const char *setting = formatted("mkdir -p %s; n=%d; in=%s; cd %s", folder, size, input, folder);
  Started server = {0};
  if (strstr(row->command, "$port")) {
    server = shell_start("syrtis serve -p 0 --lockstep %s", input);
    setting = formatted("port=%d; %s", shell_await_port(server), setting);
  }
  Cost best = {INFINITY, 0};
  double total_s = 0;
  for (int round = 0; round < ROUNDS && total_s < ENOUGH_S; round++) {
    if (row->prepare)
      run(setting, row->prepare);
    double started = seconds_now();
    long peak_kb = run(setting, formatted("exec syrtis %s", row->command)).peak_kb;
    double seconds = seconds_now() - started;
    best = (Cost){lesser(best.seconds, seconds), peak_kb};
    total_s += seconds;
  }
  if (server.pid)
    shell_stop(server, SIGTERM);
  return best;
}

static void time_row(const Row *row) {
  Cost usual = cost_of(row, row->usual_size);
  printf("  %-21s %-21s %6.0f", row->name,
         row->unit ? formatted("%d %s", row->usual_size, row->unit) : "", 1000 * usual.seconds);
  if (row->unit) {
    Cost large = cost_of(row, 10 * row->usual_size);
    printf(" %8.0f %6.1f %8ld %6.1f", 1000 * large.seconds, large.seconds / usual.seconds,
           large.peak_kb >> 10, (double)large.peak_kb / (double)usual.peak_kb);
  }
  putchar('\n');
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
  double bare_ms = 1000 * bare_seconds(dash_map()) / TRIALS;
  Row match = {.input = dash, .command = "match --lockstep --jobs 1 --seeds $n --bot field $in"};
  double match_ms = 1000 * cost_of(&match, TRIALS).seconds / TRIALS;
  printf("A trial in match takes %.2f ms, which is %.2f ms more than the bot started alone\n",
         match_ms, match_ms - bare_ms);
}

int main(int argc, char **argv) {
  setlinebuf(stdout);
  printf("%-23s %-21s %6s %8s %6s %8s %6s\n", "Command", "Usual size", "ms", "10x: ms", "ratio",
         "10x: MB", "ratio");
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (argc < 2 || strstr(rows[i].name, argv[1]))
      time_row(&rows[i]);
  if (argc < 2)
    time_runner();
  return 0;
}
