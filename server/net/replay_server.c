#include "server/net/replay_server.h"

#include "server/net/listener.h"

/* For the bot to close, once all has gone out. */
enum { LINGER_S = 2 };

typedef struct Replay {
  TelemetryReplay *telemetry;
  double speed;
  EventLoop *loop;
  Listener *listener;
  Connection *connection;
  Alarm alarm;
  uint64_t origin_ns;
  bool lingering, flooded;
} Replay;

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

static void on_connection(void *context, Connection *connection) {
  static const ConnectionHandlers handlers = {on_bytes, finish, pump};
  Replay *replay = context;
  listener_close(replay->listener);
  replay->connection = connection;
  replay->origin_ns = uv_hrtime();
  connection_attend(connection, &handlers, replay);
  pump(replay);
}

bool replay_server_run(TelemetryReplay *telemetry, const char *address, int port, double speed,
                       Error *error) {
  Replay replay = {.telemetry = telemetry, .speed = speed, .loop = event_loop_create()};
  replay.alarm = (Alarm){.ring = pump, .context = &replay};
  replay.listener = listener_open(replay.loop, address, port, on_connection, &replay, error);
  bool listening = replay.listener != NULL;
  if (listening) {
    printf("waiting for client connection on port %d\n", listener_port(replay.listener));
    fflush(stdout);
    event_loop_run(replay.loop);
  }
  event_loop_free(replay.loop);
  return listening &&
         (!replay.flooded || FAIL(error, "the bot sent a message over the limit of 64 KB"));
}
