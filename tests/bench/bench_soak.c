/* Many trials, mixed over games and faults, through `serve` and through `match`, whose workers are
 * killed in a second round. It fails unless memory stays flat and no descriptor or process is left.
 * The argument is the number of trials. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/games.h"
#include "tests/support/peer.h"
#include "tests/support/probe.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_TRIALS = 3000, OPEN_AT_ONCE = 64, CHECKPOINTS = 5, FLAT_KB = 1024, JOBS = 6 };
enum { TRIALS_BETWEEN_KILLS = 50 };

static const char *every_game(void) {
  Text maps = {0};
  text_add(&maps, dash_map());
  for (const Game *const *game = games; *game; game++)
    text_format(&maps, " %s:%s:1", (*game)->name, (*game)->styles[0].name);
  return keep(maps.data);
}

/* Sends a script, then half-closes, resets, closes or just falls silent. */
static int misbehave(int port, const char *script, int ending) {
  Peer peer = peer_connect(port);
  send(peer.fd, script, strlen(script), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (ending == 0)
    shutdown(peer.fd, SHUT_WR);
  if (ending == 1)
    setsockopt(peer.fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
  if (ending != 1 && ending != 2)
    return peer.fd;
  peer_close(&peer);
  return -1;
}

static long count_trials(const char *path) {
  return strtol(shell_run("grep -vc '\"seat\":1' %s", path).out, NULL, 10);
}

static bool report(const char *name, const long *resident_kb, int descriptors_left,
                   int processes_left) {
  printf("  %s: memory at each fifth", name);
  for (int i = 0; i < CHECKPOINTS; i++)
    printf(" %ld", resident_kb[i]);
  printf(" KB; %d descriptors and %d processes left\n", descriptors_left, processes_left);
  return resident_kb[CHECKPOINTS - 1] - resident_kb[0] < FLAT_KB && !descriptors_left &&
         !processes_left;
}

static bool soak_serve(long trials) {
  const char *scripts[] = {"",
                           repeated("ok;", 40),
                           repeated("ok;", 400),
                           repeated("nonsense;ok;", 30),
                           repeated(";", 11000),
                           repeated("x", 70000),
                           repeated("D circle ff0000 1 2 3 ;ok;", 20)};
  Started server =
      shell_start("syrtis serve -p 0 --json --lockstep --think-time 0.005 %s", every_game());
  int port = shell_await_port(server);
  int idle_descriptors = probe_descriptors(server.pid);
  Random random = random_seeded(1, 0);
  long resident_kb[CHECKPOINTS];
  for (int checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
    while (count_trials(server.out_path) < trials * (checkpoint + 1) / CHECKPOINTS) {
      for (int batch = 0; batch < 10; batch++) {
        int fds[OPEN_AT_ONCE];
        for (int i = 0; i < OPEN_AT_ONCE; i++)
          fds[i] = misbehave(port, scripts[random_between(&random, 0, COUNT_OF(scripts) - 1)],
                             random_between(&random, 0, 4));
        usleep(10000);
        for (int i = 0; i < OPEN_AT_ONCE; i++)
          close(fds[i]);
      }
    }
    resident_kb[checkpoint] = probe_resident_kb(server.pid);
  }
  /* Past the 2 s for which a finished connection lingers. One client may wait for an opponent. */
  sleep(3);
  int left = probe_descriptors(server.pid) - idle_descriptors;
  bool sound = report("serve", resident_kb, left - (left == 1), probe_children(server.pid));
  return !shell_stop(server, SIGTERM).status && sound;
}

/* With its workers, unless they are being killed. */
static long measure(pid_t pid, bool kills, int *descriptors) {
  long resident_kb = probe_resident_kb(pid);
  *descriptors = probe_descriptors(pid);
  Span workers = span_of(kills ? "" : shell_run("pgrep -P %d -x syrtis-worker", pid).out);
  for (int64_t worker = 0; span_integer(&workers, &worker);) {
    resident_kb += probe_resident_kb((pid_t)worker);
    *descriptors += probe_descriptors((pid_t)worker);
  }
  return resident_kb;
}

/* This process adopts whatever is orphaned, such as the keepers of a killed worker. */
static bool processes_are_left(void) {
  for (double deadline = seconds_now() + 10; seconds_now() < deadline; usleep(1000))
    if (waitpid(-1, NULL, WNOHANG) < 0)
      return false;
  return true;
}

static bool soak_match(long trials, bool kills) {
  const char *connect = "exec 3<>/dev/tcp/$1/$2; ";
  const char *bots = formatted(
      "--bot false --bot 'bash %s' --bot 'bash %s' --bot 'bash %s'",
      scratch_file("crash.sh", formatted("%s(setsid sleep 99 &); kill -SEGV $$", connect)),
      scratch_file("idle.sh",
                   formatted("%syes 'ok;' | head -n 300 >&3; read -u 3 -t 0.001", connect)),
      scratch_file("babble.sh",
                   formatted("%sseq 999 >&2; yes 'x;ok;' | head -n 9999 >&3", connect)));
  /* A match plays map by map, so the list is repeated to keep the games mixed to the end. */
  Started match =
      shell_start("syrtis match --lockstep --json --jobs %d --seeds %ld %s %s 2>/dev/null", JOBS,
                  trials / 100 + 1, bots, repeated(formatted("%s ", every_game()), 5));
  long resident_kb[CHECKPOINTS];
  int descriptors[CHECKPOINTS];
  int killed = 0;
  long killed_at = 0;
  for (int checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
    for (long done; (done = count_trials(match.out_path)) < trials * (checkpoint + 1) / CHECKPOINTS;
         usleep(200000)) {
      if (kills && done > killed_at + TRIALS_BETWEEN_KILLS) {
        killed += !shell_run("kill -KILL $(pgrep -n -P %d -x syrtis-worker)", match.pid).status;
        killed_at = done;
      }
    }
    resident_kb[checkpoint] = measure(match.pid, kills, &descriptors[checkpoint]);
  }
  shell_stop(match, SIGINT);
  /* Jobs under way hold a few descriptors each. */
  int growth = descriptors[CHECKPOINTS - 1] - descriptors[0];
  return report(kills ? formatted("match, with %d workers killed", killed)
                      : "match and its workers",
                resident_kb, growth > 4 * JOBS ? growth : 0, processes_are_left());
}

int main(int argc, char **argv) {
  long trials = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_TRIALS;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  printf("A soak of %ld trials\n", trials);
  bool sound = soak_serve(trials);
  sound &= soak_match(trials, false);
  return !(soak_match(trials, true) && sound);
}
