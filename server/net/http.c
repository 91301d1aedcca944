#include "server/net/http.h"

#include "common/base/alloc.h"
#include "common/base/text.h"
#include "server/net/http_guard.h"

#include <errno.h>
#include <microhttpd.h>
#include <unistd.h>

enum { WAIT_MS = 1000, WAKE_MS = 1, HANDLE_COUNT = 3 };

typedef struct Exchange {
  HttpRequest request; /* first, so that a request leads to its exchange */
  HttpServer *server;
  struct MHD_Connection *connection;
  Text body;
  bool answered;
  struct Exchange *next_waiting;
} Exchange;

struct HttpServer {
  struct MHD_Daemon *daemon;
  uv_poll_t poll;
  uv_timer_t daemon_timer, wake_timer;
  int open_handles;
  HttpRoute *route;
  void *context;
  char *address, *url;
  bool loopback, closing;
  Exchange *waiting;
};

static void run_daemon(HttpServer *server);

static void on_daemon_timer(uv_timer_t *timer) {
  run_daemon(timer->data);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
  (void)status, (void)events;
  run_daemon(poll->data);
}

static unsigned count_connections(HttpServer *server) {
  return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
}

static void run_daemon(HttpServer *server) {
  /* A daemon that was full listens again only in the run after a connection has closed. */
  unsigned before = 0;
  do {
    before = count_connections(server);
    MHD_run(server->daemon);
  } while (count_connections(server) < before);
  MHD_UNSIGNED_LONG_LONG delay_ms = 0;
  /* A timer that is set to 0 again and again would starve the trials' sockets. */
  if (MHD_get_timeout(server->daemon, &delay_ms) == MHD_YES)
    uv_timer_start(&server->daemon_timer, on_daemon_timer, delay_ms ? delay_ms : 1, 0);
  else
    uv_timer_stop(&server->daemon_timer);
}

static void resume_waiting(HttpServer *server) {
  for (Exchange *exchange = server->waiting; exchange; exchange = exchange->next_waiting)
    MHD_resume_connection(exchange->connection);
  server->waiting = NULL;
  run_daemon(server);
}

static void on_wake_timer(uv_timer_t *timer) {
  resume_waiting(timer->data);
}

void http_wake(HttpServer *server) {
  if (server->waiting && uv_timer_get_due_in(&server->wake_timer) > WAKE_MS)
    uv_timer_start(&server->wake_timer, on_wake_timer, WAKE_MS, 0);
}

void http_wait(HttpRequest *request) {
  Exchange *exchange = (Exchange *)request;
  HttpServer *server = exchange->server;
  if (server->closing)
    return;
  MHD_suspend_connection(exchange->connection);
  if (!server->waiting)
    uv_timer_start(&server->wake_timer, on_wake_timer, WAIT_MS, 0);
  exchange->next_waiting = server->waiting;
  server->waiting = exchange;
  exchange->answered = request->has_waited = true;
}

const char *http_query(const HttpRequest *request, const char *key) {
  return MHD_lookup_connection_value(((const Exchange *)request)->connection, MHD_GET_ARGUMENT_KIND,
                                     key);
}

int64_t http_query_integer(const HttpRequest *request, const char *key) {
  const char *digits = http_query(request, key);
  return digits ? strtoll(digits, NULL, 10) : 0;
}

const char *http_header(const HttpRequest *request, const char *name) {
  return MHD_lookup_connection_value(((const Exchange *)request)->connection, MHD_HEADER_KIND,
                                     name);
}

void http_reply(HttpRequest *request, HttpStatus status, const char *type, Span body) {
  Exchange *exchange = (Exchange *)request;
  struct MHD_Response *response =
      MHD_create_response_from_buffer(body.length, (void *)body.data, MHD_RESPMEM_MUST_COPY);
  MHD_add_response_header(response, "Content-Type", type);
  MHD_add_response_header(response, "Cache-Control", "no-store");
  MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
  MHD_add_response_header(response, "Content-Security-Policy",
                          "default-src 'none'; script-src 'unsafe-inline' data:; img-src data:; "
                          "style-src 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'");
  MHD_queue_response(exchange->connection, status, response);
  MHD_destroy_response(response);
  exchange->answered = true;
}

void http_refuse(HttpRequest *request, HttpStatus status, const char *reason) {
  http_reply(request, status, HTTP_TEXT, span_of(reason));
}

static void answer(Exchange *exchange, const char *method) {
  HttpRequest *request = &exchange->request;
  const HttpServer *server = exchange->server;
  request->post = !strcmp(method, "POST");
  request->body = text_span(&exchange->body);
  const char *refusal =
      http_guard_refusal(&(HttpProvenance){.host = http_header(request, "Host"),
                                           .origin = http_header(request, "Origin"),
                                           .fetch_site = http_header(request, "Sec-Fetch-Site"),
                                           .fetch_mode = http_header(request, "Sec-Fetch-Mode"),
                                           .post = request->post,
                                           .bound_name = server->address,
                                           .bound_to_loopback = server->loopback});
  exchange->answered = false;
  if (refusal)
    http_refuse(request, HTTP_FORBIDDEN, refusal);
  else if (!request->post && strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
    http_refuse(request, HTTP_WRONG_METHOD, "only GET and POST are served");
  else if (request->body.length > HTTP_BODY_LIMIT)
    http_refuse(request, HTTP_TOO_LARGE, "the request's body is too long");
  else
    server->route(server->context, request);
  if (!exchange->answered)
    http_refuse(request, HTTP_NOT_FOUND, "not found");
}

/* Called for the headers, then for each piece of the body, then for the answer. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_size, void **state) {
  (void)version;
  Exchange *exchange = *state;
  if (!exchange) {
    *state = exchange = NEW(Exchange, 1);
    *exchange = (Exchange){.server = context, .connection = connection};
  } else if (*upload_size) {
    if (exchange->body.length <= HTTP_BODY_LIMIT)
      text_add_span(&exchange->body, (Span){upload, *upload_size});
    *upload_size = 0;
  } else {
    exchange->request.path = path;
    answer(exchange, method);
  }
  return MHD_YES;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code) {
  (void)context, (void)connection, (void)code;
  Exchange *exchange = *state;
  if (exchange)
    text_free(&exchange->body);
  free(exchange);
  *state = NULL;
}

static int listen_at(const char *address, int port, Error *error) {
  char service[NI_MAXSERV];
  snprintf(service, sizeof service, "%d", port);
  struct addrinfo *found = NULL;
  int status =
      getaddrinfo(address, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
  if (status) {
    error_set(error, "cannot serve pages on %s: %s", address, gai_strerror(status));
    return -1;
  }
  int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
      bind(fd, found->ai_addr, found->ai_addrlen) || listen(fd, SOMAXCONN)) {
    error_set(error, "cannot serve pages on %s port %d: %s", address, port, strerror(errno));
    if (fd >= 0)
      close(fd);
    fd = -1;
  }
  freeaddrinfo(found);
  return fd;
}

static void learn_address(HttpServer *server, int fd) {
  struct sockaddr_storage bound = {0};
  socklen_t length = sizeof bound;
  char host[NI_MAXHOST] = "";
  char port[NI_MAXSERV] = "";
  getsockname(fd, (struct sockaddr *)&bound, &length);
  getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
              NI_NUMERICHOST | NI_NUMERICSERV);
  server->loopback = !strncmp(host, "127.", strlen("127.")) || !strcmp(host, "::1");
  if (!strcmp(host, "0.0.0.0") || !strcmp(host, "::"))
    gethostname(host, sizeof host);
  server->url = alloc_format(strchr(host, ':') ? "http://[%s]:%s/" : "http://%s:%s/", host, port);
}

HttpServer *http_open(uv_loop_t *loop, const char *address, int port, HttpRoute *route,
                      void *context, Error *error) {
  address = address ? address : "127.0.0.1";
  int fd = listen_at(address, port, error);
  if (fd < 0)
    return NULL;
  HttpServer *server = NEW(HttpServer, 1);
  server->daemon =
      MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
                       MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_NOTIFY_COMPLETED, on_completed,
                       NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)HTTP_CONNECTION_LIMIT,
                       MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)HTTP_IDLE_LIMIT_S, MHD_OPTION_END);
  if (!server->daemon) {
    error_set(error, "cannot serve pages: %s", strerror(errno));
    free(server);
    return NULL;
  }
  server->route = route;
  server->context = context;
  server->address = alloc_string(address);
  learn_address(server, fd);
  uv_poll_init(loop, &server->poll,
               MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
  uv_timer_init(loop, &server->daemon_timer);
  uv_timer_init(loop, &server->wake_timer);
  server->poll.data = server->daemon_timer.data = server->wake_timer.data = server;
  server->open_handles = HANDLE_COUNT;
  uv_poll_start(&server->poll, UV_READABLE, on_ready);
  run_daemon(server);
  return server;
}

const char *http_url(const HttpServer *server) {
  return server->url;
}

static void on_closed(uv_handle_t *handle) {
  HttpServer *server = handle->data;
  if (--server->open_handles)
    return;
  free(server->address);
  free(server->url);
  free(server);
}

void http_close(HttpServer *server) {
  server->closing = true;
  resume_waiting(server);
  uv_close((uv_handle_t *)&server->poll, on_closed);
  uv_close((uv_handle_t *)&server->daemon_timer, on_closed);
  uv_close((uv_handle_t *)&server->wake_timer, on_closed);
  MHD_stop_daemon(server->daemon);
}
