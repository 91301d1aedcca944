/* Thousands of real-time rover trials in one server on one core, beside a server that only reads
 * and writes. The argument is the number of trials. */
#include "common/base/alloc.h"
#include "common/base/geometry.h"
#include "tests/support/peer.h"
#include "tests/support/probe.h"
#include "tests/support/shell.h"

#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_CLIENTS = 3000, PAUSE_MS = 1000, PERIOD_MS = 100, WARM_UP_S = 2, MEASURED_S = 8 };

typedef struct Client {
  Peer peer;
  int64_t run_origin_ms;
  double origin_s; /* the trial's clock 0, by the earliest of its messages */
} Client;

typedef struct Arrival {
  const Client *client;
  double origin_s; /* as this message alone would have it */
} Arrival;

typedef struct Crowd {
  int count, joined;
  Client *clients;
  int epoll;
  Arrival *arrivals;
  size_t arrival_count, capacity, bytes;
} Crowd;

static void take_message(Crowd *crowd, Client *client, Span message, double now_s) {
  size_t length = message.length;
  Span kind = span_word(&message);
  int64_t time_ms = 0;
  span_integer(&message, &time_ms);
  if (span_is(kind, "E"))
    client->run_origin_ms += time_ms + PAUSE_MS;
  if (!span_is(kind, "T"))
    return;
  peer_send(&client->peer, "b;");
  double origin_s = now_s - (double)(client->run_origin_ms + time_ms) / 1000;
  client->origin_s = lesser(client->origin_s, origin_s);
  RESERVE(crowd->arrivals, crowd->capacity, crowd->arrival_count + 1);
  crowd->arrivals[crowd->arrival_count++] = (Arrival){client, origin_s};
  crowd->bytes += length + 1;
}

static void read_client(Crowd *crowd, Client *client) {
  char block[1 << 16];
  ssize_t length = recv(client->peer.fd, block, sizeof block, 0);
  if (length <= 0)
    give_up("a trial ended before the measurement did");
  text_add_span(&client->peer.pending, (Span){block, (size_t)length});
  Span rest = text_span(&client->peer.pending);
  for (Span message; span_cut(&rest, ';', &message);)
    take_message(crowd, client, message, seconds_now());
  text_consume(&client->peer.pending, client->peer.pending.length - rest.length);
}

/* Clients join evenly over the first second. */
static void attend(Crowd *crowd, int port, double seconds) {
  for (double start = seconds_now(); seconds_now() < start + seconds;) {
    while (crowd->joined < crowd->count && crowd->joined < (seconds_now() - start) * crowd->count) {
      Client *client = &crowd->clients[crowd->joined++];
      *client = (Client){peer_connect(port), PAUSE_MS, INFINITY};
      epoll_ctl(crowd->epoll, EPOLL_CTL_ADD, client->peer.fd,
                &(struct epoll_event){EPOLLIN, {.ptr = client}});
    }
    struct epoll_event events[256];
    for (int i = 0, ready = epoll_wait(crowd->epoll, events, COUNT_OF(events), 1); i < ready; i++)
      read_client(crowd, events[i].data.ptr);
  }
}

typedef struct Measured {
  double cpu_s;
  size_t message_size; /* the mean of a `T` */
} Measured;

static Measured measure(const char *name, pid_t server, int port, int count) {
  probe_pin(server, 1);
  long idle_kb = probe_resident_kb(server);
  Crowd crowd = {.count = count, .clients = NEW(Client, (size_t)count), .epoll = epoll_create1(0)};
  attend(&crowd, port, 1 + WARM_UP_S);
  crowd.arrival_count = crowd.bytes = 0;
  double cpu_s = probe_cpu_s(server);
  attend(&crowd, port, MEASURED_S);
  cpu_s = probe_cpu_s(server) - cpu_s;
  long busy_kb = probe_resident_kb(server);

  size_t punctual = 0;
  for (size_t i = 0; i < crowd.arrival_count; i++)
    punctual += crowd.arrivals[i].origin_s - crowd.arrivals[i].client->origin_s <= 0.010;
  printf("  %-6s  %.2f of a core   %6.2f %% of %zu Ts within 10 ms   %.1f KB each\n", name,
         cpu_s / MEASURED_S, 100.0 * (double)punctual / (double)crowd.arrival_count,
         crowd.arrival_count, (double)(busy_kb - idle_kb) / count);
  kill(server, SIGKILL);
  waitpid(server, NULL, 0);
  for (int i = 0; i < count; i++)
    peer_close(&crowd.clients[i].peer);
  free(crowd.clients);
  free(crowd.arrivals);
  return (Measured){cpu_s, crowd.arrival_count ? crowd.bytes / crowd.arrival_count : 0};
}

/* Each millisecond it writes to a hundredth of its clients. */
static _Noreturn void run_bare_server(int listener, int count, size_t message_size) {
  int epoll = epoll_create1(0);
  int *fds = NEW(int, (size_t)count);
  for (int i = 0; i < count; i++) {
    fds[i] = peer_accept(listener).fd;
    epoll_ctl(epoll, EPOLL_CTL_ADD, fds[i], &(struct epoll_event){EPOLLIN, {.fd = fds[i]}});
  }
  static char block[1 << 16];
  double start = seconds_now();
  for (long tick = 0;; tick++) {
    while (seconds_now() < start + (double)tick / 1000) {
      struct epoll_event events[256];
      for (int i = 0, ready = epoll_wait(epoll, events, COUNT_OF(events), 1); i < ready; i++)
        recv(events[i].data.fd, block, sizeof block, 0);
    }
    int length = snprintf(block, sizeof block, "T %-*ld;", (int)message_size - 3, tick);
    for (long i = tick % PERIOD_MS; i < count; i += PERIOD_MS)
      send(fds[i], block, (size_t)length, MSG_NOSIGNAL);
  }
}

int main(int argc, char **argv) {
  if (!shared_is_present("the crowd"))
    return 0;
  int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : DEFAULT_CLIENTS;
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
  printf("%d real-time trials on tr07 on one core (target: 3000, 99 %% within 10 ms, 64 KB each)\n",
         count);
  probe_pin(0, 0);
  Started server = shell_start("syrtis serve -p 0 " SHARED "rover/maps/official/tr07.wrld");
  Measured own = measure("syrtis", server.pid, shell_await_port(server), count);

  int port = 0;
  int listener = peer_listen(&port);
  pid_t bare = fork();
  if (!bare)
    run_bare_server(listener, count, own.message_size);
  double bare_cpu_s = measure("bare", bare, port, count).cpu_s;
  printf("  %.2f times the bare server's CPU time (target: 1.25)\n", own.cpu_s / bare_cpu_s);
  return 0;
}
