/* Lockstep round trips over TCP with an idle bot, beside a bare ping-pong of the same size. */
#include "common/base/geometry.h"
#include "tests/support/peer.h"
#include "tests/support/probe.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAP SHARED "rover/maps/official/tr07.wrld"

enum { TRIPS = 15000, ROUNDS = 5 };

typedef struct Rate {
  double per_second;
  size_t mean_bytes;
} Rate;

/* One write from the server holds at most one regular `T`, and ends with it. */
static Rate bounce(int port) {
  size_t trips = 0;
  size_t bytes = 0;
  char block[1 << 16];
  double started = seconds_now();
  while (trips < TRIPS) {
    Peer peer = peer_connect(port);
    for (ssize_t length; trips < TRIPS && (length = recv(peer.fd, block, sizeof block, 0)) > 0;) {
      bytes += (size_t)length;
      trips += peer_send(&peer, "ok;");
    }
    peer_close(&peer);
  }
  return (Rate){(double)trips / (seconds_now() - started), bytes / trips};
}

static Rate bare_rate(size_t message_size, int server_core) {
  int port = 0;
  int listener = peer_listen(&port);
  pid_t server = fork();
  if (!server) {
    probe_pin(0, server_core);
    Peer peer = peer_accept(listener);
    static char block[1 << 16];
    while (send(peer.fd, block, message_size, MSG_NOSIGNAL) > 0 &&
           recv(peer.fd, block, sizeof block, 0) > 0)
      ;
    _exit(0);
  }
  close(listener);
  Rate rate = bounce(port);
  waitpid(server, NULL, 0);
  return rate;
}

static void compare(const char *rules, int server_core) {
  Started server = shell_start("syrtis serve -p 0 --lockstep --rules %s " MAP, rules);
  int port = shell_await_port(server);
  probe_pin(server.pid, server_core);
  double ours = 0;
  double bare = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Rate rate = bounce(port);
    ours = greater(ours, rate.per_second);
    bare = greater(bare, bare_rate(rate.mean_bytes, server_core).per_second);
  }
  shell_stop(server, SIGTERM);
  printf("  rules %-4s  %-9s  %7.0f a second   bare %7.0f   ratio %.2f\n", rules,
         server_core ? "two cores" : "one core", ours, bare, ours / bare);
}

/* The relay adds a second connection, so it can reach about half of the direct rate. */
static void compare_relayed(void) {
  Started server = shell_start("syrtis serve -p 0 --lockstep " MAP);
  int port = shell_await_port(server);
  Started relay = shell_start("syrtis connect -p 0 127.0.0.1 %d", port);
  double direct = bounce(port).per_second;
  double relayed = bounce(shell_await_port(relay)).per_second;
  shell_stop(relay, SIGTERM);
  shell_stop(server, SIGTERM);
  printf("Through connect, on one core: %.0f a second, against %.0f without it\n", relayed, direct);
}

int main(void) {
  if (!shared_is_present("round trips"))
    return 0;
  printf("Lockstep round trips on tr07, best of %d (target: ratio 0.7 or more)\n", ROUNDS);
  probe_pin(0, 0);
  for (int server_core = 1; server_core >= 0; server_core--) {
    compare("task", server_core);
    compare("2008", server_core);
  }
  compare_relayed();
  return 0;
}
