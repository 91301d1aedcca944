/* Plays a tournament, a hosted round and a season's final twice: once in peace, and once while the
 * server and its workers are killed at random. It fails unless the standings are the same and no
 * process is left. The argument multiplies the number of trials. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_PAUSE_US = 500000, WORKER_KILLS = 3, TEAMS = 2, PATIENCE_S = 600 };

#define MAPS "--lockstep --seed 7 --seeds $N rally:open:1-2 first-landing standard"
/* For each seed, two bots have 4 results on a map with two seats, and 2 on the lander's. */
#define HAS_ALL_RESULTS "[ $(syrtis standings --trials s.db | wc -l) = $((14 * N)) ]"

typedef struct Contest {
  const char *name, *set_up, *command;
  const char *is_over;
  bool has_teams;
} Contest;

static const Contest contests[] = {
    {"tournament", ":",
     "tournament --store s.db --record tapes --bot 'a=syrtis-bot --effort 0.05' "
     "--bot 'b=syrtis-bot --effort 0.1' " MAPS,
     HAS_ALL_RESULTS, false},
    {"host", "syrtis host --store s.db --team a --team b > tokens", "host --store s.db -p 0 " MAPS,
     HAS_ALL_RESULTS, true},
    {"season", "syrtis season --store s.db --team absent --until now --final-rounds $((6 * N))",
     "season --store s.db -p 0 --bot novice --bot racer --bot again=racer rally",
     "syrtis standings --html s.db | grep -q '\"phase\":\"finished\"'", false},
};

typedef struct Kills {
  Random random;
  int servers, workers;
} Kills;

static Finished run_in(const char *folder, const char *command) {
  return shell_run("cd %s && %s", folder, command);
}

static const char *must_run_in(const char *folder, const char *command) {
  Finished finished = run_in(folder, command);
  if (finished.status)
    give_up("%s: %s", command, finished.err);
  return finished.out;
}

/* In a process group of its own. It calls again whenever it is cut off. */
static Started start_team(const char *folder, int team, int port) {
  return shell_start("setsid sh -c 'cd %s; while sleep 0.05; do syrtis connect --all --token $(sed "
                     "-n %dp tokens | cut -d\" \" -f2) --bot \"syrtis-bot --effort %g\" 127.0.0.1 "
                     "%d; done'",
                     folder, team + 1, 0.05 * (team + 1), port);
}

static void kill_workers(Started server, Kills *kills) {
  for (int left = random_between(&kills->random, 0, WORKER_KILLS);; left--) {
    usleep((useconds_t)random_between(&kills->random, 0, LONGEST_PAUSE_US));
    if (!left)
      return;
    kills->workers +=
        !shell_run("kill -KILL $(pgrep -P %d -x syrtis-worker | shuf -n 1)", server.pid).status;
  }
}

/* One start of the server. Without `kills`, it plays to the end. */
static void serve(const Contest *contest, const char *folder, Kills *kills, double deadline) {
  Started server = shell_start("env -C %s syrtis %s", folder, contest->command);
  Started teams[TEAMS];
  int team_count = contest->has_teams ? TEAMS : 0;
  for (int team = 0; team < team_count; team++)
    teams[team] = start_team(folder, team, shell_await_port(server));
  if (kills)
    kill_workers(server, kills);
  while (!kills && run_in(folder, contest->is_over).status && seconds_now() < deadline)
    usleep(LONGEST_PAUSE_US);
  /* It is frozen first, so that it holds its port for as long as the teams call there. */
  kill(server.pid, SIGSTOP);
  for (int team = 0; team < team_count; team++) {
    kill(teams[team].pid, SIGKILL);
    kill(-teams[team].pid, SIGKILL);
    shell_wait(teams[team]);
  }
  Finished ended = shell_stop(server, SIGKILL);
  if (ended.status && ended.status != 128 + SIGKILL)
    give_up("the %s ended with status %d: %s", contest->name, ended.status, ended.err);
  if (kills)
    kills->servers += ended.status != 0;
}

static const char *play(const Contest *contest, const char *folder, Kills *kills) {
  double deadline = seconds_now() + PATIENCE_S;
  while (run_in(folder, contest->is_over).status) {
    if (seconds_now() > deadline)
      give_up("the %s does not end", contest->name);
    serve(contest, folder, kills, deadline);
  }
  return must_run_in(folder, "syrtis standings --csv s.db");
}

/* This process adopts whatever is orphaned. */
static bool all_processes_end(void) {
  for (double deadline = seconds_now() + 10; seconds_now() < deadline; usleep(1000))
    if (waitpid(-1, NULL, WNOHANG) < 0)
      return true;
  return false;
}

int main(int argc, char **argv) {
  setenv("N", argc > 1 ? argv[1] : "2", true);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setlinebuf(stdout);
  bool sound = true;
  for (const Contest *contest = contests; contest < contests + COUNT_OF(contests); contest++) {
    const char *calm = scratch_path(contest->name);
    const char *killed = formatted("%s-killed", calm);
    must_run_in(".", formatted("mkdir %s && cd %s && %s && cp -r . %s", calm, calm, contest->set_up,
                               killed));
    Kills kills = {.random = random_seeded(1, 0)};
    const char *expected = play(contest, calm, NULL);
    const char *found = play(contest, killed, &kills);
    bool same = !strcmp(expected, found);
    bool ended = all_processes_end();
    printf("A %s, killed %d times and its workers %d times: %s standings, %s left\n", contest->name,
           kills.servers, kills.workers, same ? "the same" : "OTHER",
           ended ? "no process" : "PROCESSES");
    if (!same)
      printf("%s%s", expected, found);
    sound &= same && ended;
  }
  return !sound;
}
