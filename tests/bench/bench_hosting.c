/* What the relay costs, how a host copes with a large round, and how far the starter kits get. */
#include "common/base/alloc.h"
#include "common/base/geometry.h"
#include "server/games/games.h"
#include "server/results/teams.h"
#include "tests/support/peer.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { ROUNDS = 5, TRIPS = 10000, MAPS = 10, KIT_MAPS = 12 };

#define ONE_GUESS                                                                                  \
  "{\"game\": \"mastermind\", \"pegs\": 1, \"colours\": 2, \"guesses\": 1, \"secrets\": 1}"

static const char *run(const char *command) {
  Finished finished = shell_run("cd %s && %s", scratch_path("."), command);
  if (finished.status)
    give_up("%s: %s", command, finished.err);
  return finished.out;
}

/* An idle rover stands still, so each read is one `T`. */
static double round_trip_us(int port) {
  double best = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    Peer peer = peer_connect(port);
    char block[1 << 12];
    int trips = 0;
    double start = seconds_now();
    while (trips < TRIPS / ROUNDS && recv(peer.fd, block, sizeof block, 0) > 0)
      trips += peer_send(&peer, "ok;");
    best = lesser(best, (seconds_now() - start) * 1e6 / trips);
    peer_close(&peer);
  }
  return best;
}

static void measure_relay(void) {
  const char *map = scratch_file("idle.json", "{\"game\": \"rover\", \"timeLimit\": 600000, "
                                              "\"runs\": [{\"vehicle\": {\"x\": 50, \"y\": 0}}]}");
  Started server = shell_start("syrtis serve -p 0 --lockstep %s", map);
  int port = shell_await_port(server);
  Started relay = shell_start("syrtis connect -p 0 127.0.0.1 %d", port);
  Started socat = shell_start(
      "socat -d -d TCP-LISTEN:0,bind=127.0.0.1,fork,nodelay TCP:127.0.0.1:%d,nodelay", port);
  int socat_port = (int)strtol(shell_await_text(socat.err_path, "127.0.0.1:"), NULL, 10);
  printf("A lockstep round trip: %.0f us direct, %.0f us through connect, %.0f us through socat\n",
         round_trip_us(port), round_trip_us(shell_await_port(relay)), round_trip_us(socat_port));
  shell_stop(socat, SIGTERM);
  shell_stop(relay, SIGTERM);
  shell_stop(server, SIGTERM);
}

static void exchange(int port, const char *request) {
  Peer peer = peer_connect(port);
  peer_send(&peer, request);
  char block[1 << 16];
  while (recv(peer.fd, block, sizeof block, 0) > 0)
    ;
  peer_close(&peer);
}

static const char *const pages[] = {"/", "/team?id=1", "/standings.csv", "/standings.json"};

/* The pause outlasts the host's cache, which holds for 20 times as long as a reading took. */
static double fresh_page_ms(int port, const char *path) {
  double best = INFINITY;
  for (int round = 0; round < 3; round++) {
    double start = seconds_now();
    exchange(port, formatted("GET %s HTTP/1.0\r\n\r\n", path));
    double seconds = seconds_now() - start;
    best = lesser(best, seconds * 1000);
    usleep((useconds_t)(seconds * 21e6));
  }
  return best;
}

/* Every team plays every map, from its token to the stored result. */
static void measure_round(int teams) {
  const char *store = scratch_path(formatted("%d.db", teams));
  Span tokens = span_of(run(formatted("seq %d | syrtis host --store %s --teams -", teams, store)));
  for (int map = 0; map < MAPS; map++)
    scratch_file(formatted("maps/%d.json", map), ONE_GUESS);
  Started host = shell_start("syrtis host -p 0 --store %s %s", store, scratch_path("maps"));
  int port = shell_await_port(host);
  int page_port = (int)strtol(shell_await_text(host.out_path, "http://127.0.0.1:"), NULL, 10);
  double start = seconds_now();
  for (Span line; span_line(&tokens, &line);)
    for (int map = 0; map < MAPS; map++)
      exchange(port, formatted("%.38s;guess A;", line.data));
  double played = seconds_now();
  Text page_times = {0};
  for (size_t i = 0; i < COUNT_OF(pages); i++)
    text_format(&page_times, "  %*.1f", (int)strlen(pages[i]) + 4,
                fresh_page_ms(page_port, pages[i]));
  Finished finished = shell_stop(host, SIGTERM);
  if (strtol(run(formatted("syrtis standings --reveal --trials %s | grep -vc reason", store)), NULL,
             10) != teams * MAPS)
    give_up("not every trial was played");
  printf("  %5d  %6d  %8.2f  %6.2f  %7.0f%s\n", teams, teams * MAPS,
         (played - start) * 1000 / (teams * MAPS), finished.cpu_s * 1000 / (teams * MAPS),
         (double)finished.peak_kb / 1024, page_times.data);
  text_free(&page_times);
}

static int count(const char *text, const char *part) {
  int found = 0;
  for (; (text = strstr(text, part)); text++)
    found++;
  return found;
}

/* The languages play alike, so the quickest stands for all. With two seats it plays the champion.
 */
static void measure_kit(const Game *game) {
  const char *name = game->name;
  run(formatted("syrtis new-bot --lang c --game %s %s && make -s -C %s", name, name, name));
  const char *results =
      run(formatted("syrtis match --lockstep --json --bot kit=%s/bot --bot champion %s:all:1-%d > "
                    "results && grep '\"bot\":\"kit\"' results",
                    name, name, KIT_MAPS));
  double start = seconds_now();
  run(formatted("syrtis check-bot --game %s %s/bot", name, name));
  printf("  %-11s %4d of %-4d %6d  %11.1f\n", name, count(results, "\"success\":true"),
         count(results, "\"success\":"), count(results, "\"reason\""), seconds_now() - start);
}

/* With an argument, only the rounds. */
int main(int argc, char **argv) {
  (void)argv;
  if (argc == 1)
    measure_relay();
  puts("A hosted round\n  teams  trials  ms/trial  CPU ms  peak MB  ms: /  ms: /team?id=1  ms: "
       "/standings.csv  ms: /standings.json");
  for (int teams = TEAM_LIMIT / 100; teams <= TEAM_LIMIT; teams *= 10)
    measure_round(teams);
  if (argc > 1)
    return 0;
  printf("Kits on GAME:all:1-%d\n  game        runs won     faults  check-bot s\n", KIT_MAPS);
  for (const Game *const *game = games; *game; game++)
    measure_kit(*game);
  return 0;
}
