#include "server/net/replay_server.h"

#include "server/net/listener.h"

/* For the bot to close, once all has gone out. */
enum { LINGER_S = 2 };

static void print_findings(TelemetryReplay *telemetry) {
  fputs(text_string(telemetry_replay_findings(telemetry)), stdout);
  fflush(stdout);
  text_truncate(telemetry_replay_findings(telemetry), 0);
}

static void finish(void *context) {
  Replay *replay = context;
  alarm_cancel(replay->loop, &replay->alarm);
  connection_close(replay->connection);
  if (!replay->flooded)
    telemetry_replay_conclude(replay->telemetry);
  print_findings(replay->telemetry);
  if (replay->on_finish)
    replay->on_finish(replay->context);
}

static void pump(void *context) {
  Replay *replay = context;
  double now_ms = (double)(uv_hrtime() - replay->origin_ns) / NS_PER_MS;
  Text out = {0};
  telemetry_replay_advance(replay->telemetry, (int64_t)(now_ms * replay->speed), &out);
  if (out.length)
    connection_write(replay->connection, text_span(&out));
  text_free(&out);
  if (!telemetry_replay_has_more(replay->telemetry)) {
    if (replay->lingering || connection_backlog(replay->connection))
      return;
    replay->lingering = true;
    connection_shut_down(replay->connection);
    replay->alarm.ring = finish;
    alarm_set_after(replay->loop, &replay->alarm, LINGER_S);
  } else if (replay->speed > 0) {
    double wait_ms = (double)telemetry_replay_next_ms(replay->telemetry) / replay->speed - now_ms;
    alarm_set_after(replay->loop, &replay->alarm, clamp(wait_ms / 1000, 0, 1));
  }
}

static void on_bytes(void *context, Span bytes) {
  Replay *replay = context;
  replay->flooded = !telemetry_replay_receive(replay->telemetry, bytes);
  print_findings(replay->telemetry);
  if (replay->flooded)
    finish(replay);
  else
    pump(replay);
}

void replay_begin(Replay *replay, Connection *connection) {
  static const ConnectionHandlers handlers = {on_bytes, finish, pump};
  replay->alarm = (Alarm){.ring = pump, .context = replay};
  replay->connection = connection;
  replay->origin_ns = uv_hrtime();
  connection_attend(connection, &handlers, replay);
  pump(replay);
}

bool replay_check(const Replay *replay, Error *error) {
  return !replay->flooded || FAIL(error, "the bot sent a message over the limit of 64 KB");
}

typedef struct Server {
  Replay replay;
  Listener *listener;
} Server;

static void on_connection(void *context, Connection *connection) {
  Server *server = context;
  listener_close(server->listener);
  replay_begin(&server->replay, connection);
}

bool replay_server_run(TelemetryReplay *telemetry, const char *address, int port, double speed,
                       Error *error) {
  EventLoop *loop = event_loop_create();
  Server server = {.replay = {.telemetry = telemetry, .speed = speed, .loop = loop}};
  server.listener = listener_open(loop, address, port, on_connection, &server, error);
  bool listening = server.listener != NULL;
  if (listening) {
    printf("waiting for client connection on port %d\n", listener_port(server.listener));
    fflush(stdout);
    event_loop_run(loop);
  }
  event_loop_free(loop);
  return listening && replay_check(&server.replay, error);
}
