#include "server/net/relay_port.h"

#include "common/base/alloc.h"
#include "server/net/listener.h"

#include <sys/queue.h>

typedef struct Visit {
  LIST_ENTRY(Visit) link;
  Relay *relay;
} Visit;

typedef struct Port {
  EventLoop *loop;
  const RelayRoute *route;
  Listener *listener;
  LIST_HEAD(, Visit) visits;
} Port;

static void on_end(void *context, const Error *failure) {
  Visit *visit = context;
  if (failure)
    fprintf(stderr, "syrtis connect: %s\n", failure->message);
  LIST_REMOVE(visit, link);
  free(visit);
}

static void on_connection(void *context, Connection *connection) {
  static const RelayHooks hooks = {.on_end = on_end};
  Port *port = context;
  Visit *visit = NEW(Visit, 1);
  LIST_INSERT_HEAD(&port->visits, visit, link);
  Error error;
  visit->relay = relay_start(port->loop, port->route, (RelayBot){connection, connection}, &hooks,
                             visit, &error);
  if (!visit->relay)
    on_end(visit, &error);
}

static void stop(void *context) {
  Port *port = context;
  listener_close(port->listener);
  for (Visit *visit = LIST_FIRST(&port->visits), *next; visit; visit = next) {
    next = LIST_NEXT(visit, link);
    relay_abort(visit->relay);
    free(visit);
  }
}

bool relay_port_run(EventLoop *loop, const RelayRoute *route, int port, Error *error) {
  Port offered = {.loop = loop, .route = route};
  offered.listener = listener_open(loop, NULL, port, on_connection, &offered, error);
  if (!offered.listener)
    return false;
  event_loop_on_signal(loop, stop, &offered);
  printf("waiting for client connection on port %d\n", listener_port(offered.listener));
  fflush(stdout);
  event_loop_run(loop);
  return true;
}
