#include "server/net/listener.h"

#include "common/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { SOCKET_LIMIT = 4, FREE_PORT_TRIES = 20, WARNING_GAP_MS = 60000 };

typedef union Socket {
  uv_handle_t handle;
  uv_stream_t stream;
  uv_tcp_t tcp;
} Socket;

struct Listener {
  Socket sockets[SOCKET_LIMIT];
  int count;
  int port;
  bool refuses_other_users;
  uint64_t quiet_until_ms; /* about the limit on open files */
  ListenerCallback *callback;
  void *context;
};

/* At the limit libuv drops newcomers without a word, so this speaks as the limit is reached. */
static void warn_if_full(Listener *listener, uv_stream_t *stream) {
  int fd = -1;
  uv_fileno((uv_handle_t *)stream, &fd);
  int spare = fcntl(fd, F_DUPFD_CLOEXEC, 0);
  if (spare >= 0) {
    close(spare);
  } else if (errno == EMFILE && uv_now(stream->loop) >= listener->quiet_until_ms) {
    listener->quiet_until_ms = uv_now(stream->loop) + WARNING_GAP_MS;
    fputs("syrtis: at the limit on open files (ulimit -Hn), so newcomers are turned away\n",
          stderr);
  }
}

static void report_refusal(const char *cause) {
  fprintf(stderr, "syrtis: turned a connection away: %s\n", cause);
}

static void on_connection(uv_stream_t *stream, int status) {
  Listener *listener = stream->data;
  if (status) {
    report_refusal(uv_strerror(status));
    return;
  }
  warn_if_full(listener, stream);
  Connection *connection = connection_accept(stream);
  if (!connection)
    return;
  Error error;
  if (!listener->refuses_other_users || connection_check_user(connection, &error)) {
    listener->callback(listener->context, connection);
  } else {
    report_refusal(error.message);
    connection_close(connection);
  }
}

static Listener *create(int port, ListenerCallback *callback, void *context) {
  Listener *listener = NEW(Listener, 1);
  listener->port = port;
  listener->callback = callback;
  listener->context = context;
  return listener;
}

static int listen_at(Listener *listener, EventLoop *loop, const struct addrinfo *place) {
  Socket *socket = &listener->sockets[listener->count++];
  uv_tcp_init(event_loop_uv(loop), &socket->tcp);
  socket->handle.data = listener;
  /* The port lies at the same place in both families' addresses. */
  struct sockaddr_in6 address;
  memcpy(&address, place->ai_addr, place->ai_addrlen);
  address.sin6_port = htons((uint16_t)listener->port);
  int status = uv_tcp_bind(&socket->tcp, (struct sockaddr *)&address, 0);
  if (!status)
    status = uv_listen(&socket->stream, SOMAXCONN, on_connection);
  if (status)
    return status;
  uv_tcp_getsockname(&socket->tcp, (struct sockaddr *)&address, &(int){sizeof address});
  listener->port = ntohs(address.sin6_port);
  return 0;
}

/* One family is enough where the machine lacks the other. */
static int listen_at_all(Listener *listener, EventLoop *loop, const struct addrinfo *addresses) {
  int status = UV_EADDRNOTAVAIL;
  for (const struct addrinfo *each = addresses; each && listener->count < SOCKET_LIMIT;
       each = each->ai_next) {
    bool repeated = false;
    for (const struct addrinfo *earlier = addresses; earlier != each; earlier = earlier->ai_next)
      repeated |= earlier->ai_addrlen == each->ai_addrlen &&
                  !memcmp(earlier->ai_addr, each->ai_addr, each->ai_addrlen);
    int outcome = repeated ? status : listen_at(listener, loop, each);
    if (outcome && outcome != UV_EADDRNOTAVAIL && outcome != UV_EAFNOSUPPORT)
      return outcome;
    status = status ? outcome : 0;
  }
  return status;
}

Listener *listener_open(EventLoop *loop, const char *address, int port, ListenerCallback *callback,
                        void *context, Error *error) {
  struct addrinfo *addresses = NULL;
  int status =
      getaddrinfo(address, "0", &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
  if (status) {
    error_set(error, "cannot listen on %s: %s", address, gai_strerror(status));
    return NULL;
  }
  Listener *listener = NULL;
  /* A port that is free in one family may be taken in the other. */
  for (int tries = port ? 1 : FREE_PORT_TRIES; tries-- && !listener;) {
    listener = create(port, callback, context);
    if ((status = listen_at_all(listener, loop, addresses))) {
      listener_close(listener);
      listener = NULL;
    }
  }
  freeaddrinfo(addresses);
  if (!listener)
    error_set(error, "cannot listen on %s port %d: %s", address ? address : "loopback", port,
              uv_strerror(status));
  return listener;
}

void listener_refuse_other_users(Listener *listener) {
  listener->refuses_other_users = true;
}

int listener_port(const Listener *listener) {
  return listener->port;
}

static void on_closed(uv_handle_t *handle) {
  Listener *listener = handle->data;
  if (!--listener->count)
    free(listener);
}

void listener_close(Listener *listener) {
  if (!listener)
    return;
  for (int i = 0; i < listener->count; i++)
    uv_close(&listener->sockets[i].handle, on_closed);
  if (!listener->count)
    free(listener);
}
