#include "server/net/connection.h"

#include "common/base/alloc.h"
#include "server/net/local_peer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

/* Left to itself the kernel buffers megabytes for a peer that never reads. */
enum { SEND_BUFFER_SIZE = 128 << 10, LINGER_S = 2 };

/* A peer that floods a finished connection is left to block, or it would keep the loop busy. */
enum { DISCARD_LIMIT = 1 << 20 };

struct Connection {
  union {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
  };
  const ConnectionHandlers *handlers;
  void *context;
  Text held;
  size_t discarded;
  bool ended, finishing, shutting_down;
  bool deadlines_waived;
  bool is_terminal;
  double start_allowance_s;
  const char *line_reply;
  uv_shutdown_t shutdown;
  Alarm linger;
};

typedef struct Write {
  uv_write_t request;
  Connection *passed; /* or NULL */
  char bytes[];
} Write;

static void on_closed(uv_handle_t *handle) {
  Connection *connection = handle->data;
  text_free(&connection->held);
  free(connection);
}

void connection_close(Connection *connection) {
  if (uv_is_closing(&connection->handle))
    return;
  connection->handlers = NULL;
  alarm_cancel(connection->handle.loop->data, &connection->linger);
  uv_close(&connection->handle, on_closed);
}

static void close_if_finished(Connection *connection) {
  if (connection->finishing && connection->ended && !connection_backlog(connection))
    connection_close(connection);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer) {
  Connection *connection = stream->data;
  if (length == UV_EOF && connection->is_terminal) {
    /* After a hang-up libuv takes a short read for the last. A terminal gives 4 KB at a time, and
     * its real end is an error. */
    connection_pause(connection, false);
  } else if (length < 0) {
    uv_read_stop(stream);
    connection->ended = true;
    close_if_finished(connection);
    if (connection->handlers)
      connection->handlers->on_end(connection->context);
  } else if (length && connection->handlers) {
    connection->handlers->on_bytes(connection->context, (Span){buffer->base, (size_t)length});
  } else if (connection->finishing) {
    connection->discarded += (size_t)length;
    connection_pause(connection, connection->discarded > DISCARD_LIMIT);
  } else if (length) {
    text_add_span(&connection->held, (Span){buffer->base, (size_t)length});
    connection_pause(connection, connection->held.length >= READ_BUFFER_SIZE);
  }
}

void connection_pause(Connection *connection, bool paused) {
  if (paused)
    uv_read_stop(&connection->stream);
  else if (!connection->ended)
    uv_read_start(&connection->stream, event_loop_lend_buffer, on_read);
}

typedef enum StreamKind { STREAM_LOCAL, STREAM_TCP, STREAM_CARRIER } StreamKind;

static Connection *create(uv_loop_t *loop, StreamKind kind) {
  Connection *connection = NEW(Connection, 1);
  if (kind == STREAM_TCP)
    uv_tcp_init(loop, &connection->tcp);
  else
    uv_pipe_init(loop, &connection->pipe, kind == STREAM_CARRIER);
  connection->handle.data = connection;
  return connection;
}

static Connection *begin(Connection *connection, int open_status) {
  if (open_status) {
    connection_close(connection);
    return NULL;
  }
  if (connection->handle.type == UV_TCP) {
    uv_tcp_nodelay(&connection->tcp, true);
    uv_send_buffer_size(&connection->handle, &(int){SEND_BUFFER_SIZE});
  }
  connection_pause(connection, false);
  return connection;
}

Connection *connection_accept(uv_stream_t *tcp_listener) {
  Connection *connection = create(tcp_listener->loop, STREAM_TCP);
  return begin(connection, uv_accept(tcp_listener, &connection->stream));
}

static Connection *adopt(EventLoop *loop, int fd, StreamKind kind) {
  Connection *connection = create(event_loop_uv(loop), kind);
  int status =
      kind == STREAM_TCP ? uv_tcp_open(&connection->tcp, fd) : uv_pipe_open(&connection->pipe, fd);
  if (status)
    close(fd);
  return begin(connection, status);
}

Connection *connection_adopt(EventLoop *loop, int fd) {
  return adopt(loop, fd, uv_guess_handle(fd) == UV_TCP ? STREAM_TCP : STREAM_LOCAL);
}

Connection *connection_open_terminal(EventLoop *loop, int *other_end) {
  static const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  int own_end = posix_openpt(flags);
  if (own_end < 0)
    return NULL;
  struct termios modes;
  if (unlockpt(own_end) || tcgetattr(own_end, &modes) ||
      (*other_end = ioctl(own_end, TIOCGPTPEER, flags)) < 0) {
    *other_end = 0;
    close(own_end);
    return NULL;
  }
  cfmakeraw(&modes);
  tcsetattr(own_end, TCSANOW, &modes);
  Connection *connection = adopt(loop, own_end, STREAM_LOCAL);
  if (connection)
    connection->is_terminal = true;
  return connection;
}

Connection *connection_adopt_carrier(EventLoop *loop, int fd) {
  return adopt(loop, fd, STREAM_CARRIER);
}

bool connection_pair(EventLoop *loop, Connection *ends[2]) {
  int fds[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds))
    return false;
  for (int i = 0; i < 2; i++)
    ends[i] = adopt(loop, fds[i], STREAM_LOCAL);
  if (!ends[0] != !ends[1])
    connection_close(ends[0] ? ends[0] : ends[1]);
  return ends[0] && ends[1];
}

Connection *connection_take_passed(Connection *carrier) {
  if (!uv_pipe_pending_count(&carrier->pipe))
    return NULL;
  bool is_tcp = uv_pipe_pending_type(&carrier->pipe) == UV_TCP;
  Connection *connection = create(carrier->handle.loop, is_tcp ? STREAM_TCP : STREAM_LOCAL);
  return begin(connection, uv_accept(&carrier->stream, &connection->stream));
}

Text *connection_held(Connection *connection) {
  return &connection->held;
}

bool connection_has_ended(const Connection *connection) {
  return connection->ended;
}

bool connection_peer_has_closed(const Connection *connection) {
  struct pollfd look = {.events = POLLRDHUP};
  return connection->ended || (!uv_fileno(&connection->handle, &look.fd) && poll(&look, 1, 0) > 0);
}

bool connection_is_abandoned(Connection *connection) {
  int fd = -1;
  int unread = 0;
  if (connection->held.length || !connection_peer_has_closed(connection))
    return false;
  return uv_fileno(&connection->handle, &fd) || ioctl(fd, FIONREAD, &unread) || !unread;
}

bool connection_check_user(const Connection *connection, Error *error) {
  int fd = -1;
  uv_fileno(&connection->handle, &fd);
  return local_peer_check_user(fd, error);
}

void connection_waive_deadlines(Connection *connection) {
  connection->deadlines_waived = true;
}

bool connection_has_deadlines(const Connection *connection) {
  return !connection->deadlines_waived;
}

void connection_allow_start(Connection *connection, double seconds) {
  connection->start_allowance_s = seconds;
}

double connection_start_allowance_s(const Connection *connection) {
  return connection->start_allowance_s;
}

void connection_expect_lines(Connection *connection, const char *reply) {
  connection->line_reply = reply;
}

const char *connection_expected_line(const Connection *connection) {
  return connection->line_reply;
}

void connection_attend(Connection *connection, const ConnectionHandlers *handlers, void *context) {
  connection->handlers = handlers;
  connection->context = context;
  connection_pause(connection, false);
}

static void on_written(uv_write_t *request, int status) {
  (void)status;
  Connection *connection = request->handle->data;
  if (((Write *)request)->passed)
    connection_close(((Write *)request)->passed);
  free(request);
  close_if_finished(connection);
  if (connection->handlers && connection->handlers->on_drained && !connection_backlog(connection))
    connection->handlers->on_drained(connection->context);
}

static void queue_write(Connection *connection, Span bytes, Connection *passed) {
  Write *write = alloc_zeroed(1, sizeof(Write) + bytes.length);
  write->passed = passed;
  uv_buf_t buffer =
      uv_buf_init(memcpy(write->bytes, bytes.data, bytes.length), (unsigned)bytes.length);
  if (!uv_write2(&write->request, &connection->stream, &buffer, 1, passed ? &passed->stream : NULL,
                 on_written))
    return;
  free(write);
  if (passed)
    connection_close(passed);
}

/* send() skips the file layer that libuv's write() goes through: a twentieth of a crowd's cost. */
static int try_write(Connection *connection, uv_buf_t buffer) {
  int fd = -1;
  if (connection->handle.type != UV_TCP || connection_backlog(connection) ||
      connection->shutting_down || uv_fileno(&connection->handle, &fd))
    return uv_try_write(&connection->stream, &buffer, 1);
  ssize_t sent = send(fd, buffer.base, buffer.len, MSG_NOSIGNAL);
  return sent < 0 ? uv_translate_sys_error(errno) : (int)sent;
}

void connection_write(Connection *connection, Span bytes) {
  uv_buf_t buffer = uv_buf_init((char *)bytes.data, (unsigned)bytes.length);
  int written = try_write(connection, buffer);
  if (written == UV_EAGAIN)
    written = 0;
  if (written >= 0 && (size_t)written < bytes.length)
    queue_write(connection, (Span){bytes.data + written, bytes.length - (size_t)written}, NULL);
}

void connection_pass(Connection *carrier, Span bytes, Connection *passed) {
  passed->handlers = NULL;
  connection_pause(passed, true);
  queue_write(carrier, bytes, passed);
}

size_t connection_backlog(const Connection *connection) {
  return uv_stream_get_write_queue_size(&connection->stream);
}

void connection_shut_down(Connection *connection) {
  if (!connection->shutting_down)
    uv_shutdown(&connection->shutdown, &connection->stream, NULL);
  connection->shutting_down = true;
}

static void stop_lingering(void *connection) {
  connection_close(connection);
}

void connection_finish(Connection *connection) {
  connection->finishing = true;
  connection_attend(connection, NULL, NULL);
  connection->linger = (Alarm){.ring = stop_lingering, .context = connection};
  alarm_set_after(connection->handle.loop->data, &connection->linger, LINGER_S);
  connection_shut_down(connection);
  close_if_finished(connection);
}
