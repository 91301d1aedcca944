#include "server/net/relay_port.h"

#include "common/base/alloc.h"
#include "server/net/listener.h"

#include <sys/queue.h>

typedef struct Client {
  LIST_ENTRY(Client) link;
  Relay *relay;
} Client;

typedef struct Port {
  EventLoop *loop;
  const RelayRoute *route;
  Listener *listener;
  LIST_HEAD(, Client) clients;
} Port;

static void on_end(void *context, const Error *failure) {
  Client *client = context;
  if (failure)
    fprintf(stderr, "syrtis connect: %s\n", failure->message);
  LIST_REMOVE(client, link);
  free(client);
}

static void on_connection(void *context, Connection *connection) {
  static const RelayHooks hooks = {.on_end = on_end};
  Port *port = context;
  Client *client = NEW(Client, 1);
  LIST_INSERT_HEAD(&port->clients, client, link);
  Error error;
  client->relay = relay_start(port->loop, port->route, (RelayBot){connection, connection}, &hooks,
                              client, &error);
  if (!client->relay)
    on_end(client, &error);
}

static void stop(void *context) {
  Port *port = context;
  listener_close(port->listener);
  for (Client *client = LIST_FIRST(&port->clients), *next; client; client = next) {
    next = LIST_NEXT(client, link);
    relay_abort(client->relay);
    free(client);
  }
}

bool relay_port_run(EventLoop *loop, const RelayRoute *route, int port, Error *error) {
  Port offered = {.loop = loop, .route = route};
  offered.listener = listener_open(loop, NULL, port, on_connection, &offered, error);
  if (!offered.listener)
    return false;
  listener_refuse_other_users(offered.listener);
  event_loop_on_signal(loop, stop, &offered);
  printf("waiting for client connection on port %d\n", listener_port(offered.listener));
  fflush(stdout);
  event_loop_run(loop);
  return true;
}
