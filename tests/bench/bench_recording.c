/* The size of recordings, what they cost, and how that grows. With any argument, the longer trial
 * of the growth test lasts an hour. */
#include "tests/support/peer.h"
#include "tests/support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_OFFICIAL SHARED "rover/maps/official/tr07.wrld"

enum { TICK_MS = 100, MARTIANS = 16, TRIES = 3, STALLED_PAGES = 200 };

typedef struct Cost {
  double cpu_s;
  long peak_kb;
} Cost;

static Cost checked(Finished finished) {
  if (finished.status)
    give_up("%s", finished.err);
  return (Cost){finished.cpu_s, finished.peak_kb};
}

static Cost cheaper(Cost a, Cost b) {
  return a.cpu_s > 0 && a.cpu_s < b.cpu_s ? a : b;
}

static double size_kb(const char *path) {
  struct stat status;
  return stat(path, &status) ? 0 : (double)status.st_size / 1000;
}

/* The rover circles where it starts. Gives the server's cost. */
static Cost serve_circling(const char *options, const char *map, int stalled_pages) {
  Started server = shell_start("syrtis serve -p 0 --once --lockstep %s %s", options, map);
  int port = shell_await_port(server);
  Peer bot = peer_connect(port);
  peer_next(&bot);
  Peer pages[STALLED_PAGES];
  for (int i = 0; i < stalled_pages; i++) {
    const char *page_port = shell_await_text(server.err_path, "http://127.0.0.1:");
    pages[i] = peer_connect((int)strtol(page_port, NULL, 10));
    peer_send(&pages[i], "GET /trials/1 HTTP/1.1\r\nHost: localhost\r\n\r\n");
  }
  for (const char *message; (message = peer_next(&bot));)
    if (*message == 'T')
      peer_send(&bot, strncmp(message, "T 0 ", strlen("T 0 ")) ? "ok;" : "a;l;ok;");
  peer_close(&bot);
  Cost cost = checked(shell_wait(server));
  for (int i = 0; i < stalled_pages; i++)
    peer_close(&pages[i]);
  return cost;
}

static void bench_sizes(void) {
  if (!shared_is_present("the size of official trials"))
    return;
  static const char *const bots[] = {"champion", "field"};
  for (int i = 0; i < 2; i++) {
    const char *path = scratch_path(bots[i]);
    checked(shell_run("syrtis match --lockstep --rules 2008 --record %s --bot %s " LARGEST_OFFICIAL,
                      path, bots[i]));
    printf("tr07, five runs of %s: %.0f KB (target: under 200 KB)\n", bots[i], size_kb(path));
  }
  const char *path = scratch_path("circling");
  serve_circling(formatted("--rules 2008 --record %s", path), LARGEST_OFFICIAL, 0);
  printf("tr07, five runs of a rover that circles: %.0f KB (target: under 200 KB)\n",
         size_kb(path));
}

static const char *map_lasting(int seconds) {
  Text map = {0};
  text_format(&map,
              "{\"game\":\"rover\",\"size\":4000,\"timeLimit\":%d,\"craters\":[],\"boulders\":[],"
              "\"runs\":[{\"vehicle\":{\"x\":-1500,\"y\":-1500},\"enemies\":[",
              seconds * 1000);
  for (int i = 0; i < MARTIANS; i++)
    text_format(&map, "%s{\"x\":%d,\"y\":1500,\"dir\":0,\"speed\":0.01}", i ? "," : "", 100 * i);
  text_add(&map, "]}]}");
  return scratch_file(formatted("%d.json", seconds), keep(map.data));
}

static void bench_growth(int seconds) {
  static const char *const jobs[] = {"serving and recording", "verifying", "exporting"};
  Cost costs[2][3] = {0};
  for (int try = 0; try < TRIES; try++) {
    for (int large = 0; large < 2; large++) {
      const char *path = scratch_path(formatted("growth-%d-%d", try, large));
      const char *map = map_lasting(large ? seconds : seconds / 10);
      Cost *cost = costs[large];
      cost[0] = cheaper(cost[0], serve_circling(formatted("--record %s", path), map, 0));
      cost[1] = cheaper(cost[1], checked(shell_run("syrtis replay --verify %s", path)));
      cost[2] = cheaper(cost[2], checked(shell_run("syrtis view -o %s.html %s", path, path)));
    }
  }
  for (int job = 0; job < 3; job++)
    printf("%s %d s of play: %.3f s of CPU; against a tenth of it, %.1f times the time and %.1f "
           "times the memory (target: at most 12)\n",
           jobs[job], seconds, costs[1][job].cpu_s, costs[1][job].cpu_s / costs[0][job].cpu_s,
           (double)costs[1][job].peak_kb / (double)costs[0][job].peak_kb);
}

static void bench_many(int count) {
  const char *folder = scratch_path(formatted("many-%d", count));
  const char *first = formatted("%s/0.jsonl.gz", folder);
  checked(shell_run("syrtis match --lockstep --record %s --bot field stampede", first));
  for (int i = 1; i < count; i++)
    if (link(first, formatted("%s/%d.jsonl.gz", folder, i)))
      give_up("cannot link %s", first);
  Cost cost = checked(shell_run("syrtis view -o %s.html %s", folder, folder));
  printf("exporting %d recordings of %.0f KB: %.2f s of CPU; gzip -t on them takes %.2f s\n", count,
         size_kb(first), cost.cpu_s, checked(shell_run("gzip -t %s/*", folder)).cpu_s);
}

static void bench_watching(int seconds) {
  const char *map = map_lasting(seconds);
  const char *const options[] = {"", formatted("--record %s/", scratch_path("watched")),
                                 "--view-at 0", "--view-at 0"};
  static const char *const names[] = {"unwatched", "recorded", "with -v",
                                      "with -v and 200 stalled pages"};
  for (int i = 0; i < 4; i++) {
    Cost cost = {0};
    for (int try = 0; try < 2; try++)
      cost = cheaper(cost, serve_circling(options[i], map, i == 3 ? STALLED_PAGES : 0));
    printf("a lockstep tick, %s: %.1f us of the server's CPU; peak memory %.1f MB\n", names[i],
           cost.cpu_s * 1e6 / (seconds * 1000.0 / TICK_MS), (double)cost.peak_kb / 1024);
  }
}

int main(int argc, char **argv) {
  (void)argv;
  enum { SHORT_S = 600, LONG_S = 3600 };
  bench_sizes();
  bench_growth(argc > 1 ? LONG_S : SHORT_S);
  bench_many(100);
  bench_many(1000);
  bench_watching(SHORT_S);
  return 0;
}
