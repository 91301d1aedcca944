#include "server/net/http.h"

#include "common/base/alloc.h"
#include "common/base/strings.h"
#include "common/base/text.h"
#include "server/net/http_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <sys/queue.h>
#include <unistd.h>

enum { WAIT_MS = 1000, WAKE_MS = 1, HANDLE_COUNT = 3 };

typedef struct Exchange {
  HttpRequest request; /* first, so that a request leads to its exchange */
  HttpServer *server;
  struct MHD_Connection *connection;
  Text body;
  bool answered;
  Strings headers;               /* for the reply: names and values in turn */
  struct MHD_Response *response; /* until it is queued */
  HttpStatus status;
  HttpUpload upload; /* without a path if the body goes to memory */
  int upload_fd;
  int64_t upload_limit, sender;
  LIST_ENTRY(Exchange) upload_link;
  struct Exchange *next_waiting;
} Exchange;

struct HttpServer {
  struct MHD_Daemon *daemon;
  uv_poll_t poll;
  uv_timer_t daemon_timer, wake_timer;
  int open_handles;
  HttpRoute *route, *screen;
  void *context;
  char *address, *url;
  const char *public_name;
  bool loopback, closing;
  Exchange *waiting;
  LIST_HEAD(, Exchange) uploads;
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
  MHD_add_response_header(response, "Referrer-Policy", "same-origin");
  for (size_t i = 0; i < exchange->headers.count; i += 2)
    MHD_add_response_header(response, exchange->headers.items[i], exchange->headers.items[i + 1]);
  exchange->response = response;
  exchange->status = status;
  exchange->answered = true;
}

void http_add_header(HttpRequest *request, const char *name, const char *value) {
  strings_add(&((Exchange *)request)->headers, name);
  strings_add(&((Exchange *)request)->headers, value);
}

static void send_response(Exchange *exchange) {
  if (!exchange->response)
    return;
  MHD_queue_response(exchange->connection, exchange->status, exchange->response);
  MHD_destroy_response(exchange->response);
  exchange->response = NULL;
}

void http_receive_file(HttpRequest *request, const char *folder, int64_t limit, int64_t sender) {
  Exchange *exchange = (Exchange *)request;
  char *path = alloc_format("%s/part-XXXXXX", folder);
  exchange->upload_fd = mkostemp(path, O_CLOEXEC);
  exchange->upload = (HttpUpload){.path = path, .failure = exchange->upload_fd < 0 ? errno : 0};
  exchange->upload_limit = limit;
  exchange->sender = sender;
  request->upload = &exchange->upload;
  LIST_INSERT_HEAD(&exchange->server->uploads, exchange, upload_link);
}

size_t http_count_uploads(const HttpServer *server, int64_t sender) {
  size_t count = 0;
  for (const Exchange *each = LIST_FIRST(&server->uploads); each;
       each = LIST_NEXT(each, upload_link))
    count += each->sender == sender;
  return count;
}

/* Writing back starts at once, so that a route which syncs the file does not hold up the loop. */
static void add_to_upload(Exchange *exchange, Span piece) {
  enum { WRITE_BACK_BYTES = 1 << 20 };
  HttpUpload *upload = &exchange->upload;
  int64_t before = upload->bytes;
  upload->bytes += (int64_t)piece.length;
  if (upload->bytes > exchange->upload_limit)
    return;
  while (piece.length && !upload->failure) {
    ssize_t written = write(exchange->upload_fd, piece.data, piece.length);
    if (written < 0)
      upload->failure = errno;
    else
      piece = (Span){piece.data + written, piece.length - (size_t)written};
  }
  if (before / WRITE_BACK_BYTES != upload->bytes / WRITE_BACK_BYTES)
    sync_file_range(exchange->upload_fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static void end_upload(Exchange *exchange) {
  LIST_REMOVE(exchange, upload_link);
  if (exchange->upload_fd >= 0) {
    close(exchange->upload_fd);
    unlink(exchange->upload.path);
  }
  free((void *)exchange->upload.path);
}

void http_refuse(HttpRequest *request, HttpStatus status, const char *reason) {
  http_reply(request, status, HTTP_TEXT, span_of(reason));
}

/* A client that is still sending would lose an early answer to a reset, so unless it waits for
 * leave to send, its body is read and dropped first. */
static void screen(Exchange *exchange, const char *method) {
  HttpRequest *request = &exchange->request;
  const HttpServer *server = exchange->server;
  request->post = !strcmp(method, "POST");
  const char *refusal =
      http_guard_refusal(&(HttpProvenance){.host = http_header(request, "Host"),
                                           .origin = http_header(request, "Origin"),
                                           .fetch_site = http_header(request, "Sec-Fetch-Site"),
                                           .fetch_mode = http_header(request, "Sec-Fetch-Mode"),
                                           .post = request->post,
                                           .bound_name = server->address,
                                           .public_name = server->public_name,
                                           .bound_to_loopback = server->loopback});
  if (refusal)
    http_refuse(request, HTTP_FORBIDDEN, refusal);
  else if (!request->post && strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
    http_refuse(request, HTTP_WRONG_METHOD, "only GET and POST are served");
  else if (request->post && server->screen)
    server->screen(server->context, request);
  if (http_header(request, "Expect"))
    send_response(exchange);
}

static void answer(Exchange *exchange) {
  HttpRequest *request = &exchange->request;
  request->body = text_span(&exchange->body);
  exchange->answered = exchange->response != NULL;
  if (!exchange->answered && request->body.length > HTTP_BODY_LIMIT)
    http_refuse(request, HTTP_TOO_LARGE, "the request's body is too long");
  if (!exchange->answered)
    exchange->server->route(exchange->server->context, request);
  if (!exchange->answered)
    http_refuse(request, HTTP_NOT_FOUND, "not found");
  send_response(exchange);
}

/* Called for the headers, then for each piece of the body, then for the answer. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state) {
  (void)version;
  Exchange *exchange = *state;
  if (!exchange) {
    *state = exchange = NEW(Exchange, 1);
    *exchange = (Exchange){.request.path = path, .server = context, .connection = connection};
    screen(exchange, method);
  } else if (*piece_size) {
    if (exchange->upload.path)
      add_to_upload(exchange, (Span){piece, *piece_size});
    else if (exchange->body.length <= HTTP_BODY_LIMIT)
      text_add_span(&exchange->body, (Span){piece, *piece_size});
    *piece_size = 0;
  } else {
    exchange->request.path = path;
    answer(exchange);
  }
  return MHD_YES;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode code) {
  (void)context, (void)connection, (void)code;
  Exchange *exchange = *state;
  if (!exchange)
    return;
  if (exchange->upload.path)
    end_upload(exchange);
  if (exchange->response)
    MHD_destroy_response(exchange->response);
  strings_free(&exchange->headers);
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

void http_allow_name(HttpServer *server, const char *name) {
  server->public_name = name;
}

void http_screen_posts(HttpServer *server, HttpRoute *screen_route) {
  server->screen = screen_route;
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
