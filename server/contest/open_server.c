#include "server/contest/open_server.h"

#include <stdio.h>

static bool plan(void *context, uint64_t number, TrialSetup *setup) {
  OpenServer *server = context;
  uint64_t rotation = server->maps->count * (uint64_t)server->play->seeds;
  if (server->once && number == rotation)
    return false;
  number %= rotation;
  *setup = play_options_setup(server->play, server->maps->maps[number % server->maps->count],
                              number / server->maps->count);
  return true;
}

static void on_start(void *context, Trial *trial) {
  OpenServer *server = context;
  server->on_start(server->context, trial);
}

static void stop(void *context) {
  uv_stop(event_loop_uv(((OpenServer *)context)->loop));
}

static void on_end(void *context, Trial *trial) {
  (void)trial;
  OpenServer *server = context;
  if (!server->listener && !lobby_playing(server->lobby))
    stop(server);
}

static void stop_listening(void *context) {
  OpenServer *server = context;
  listener_close(server->listener);
  server->listener = NULL;
}

static void on_connection(void *context, Connection *connection) {
  lobby_admit(((OpenServer *)context)->lobby, connection, NULL);
}

bool open_server_listen(OpenServer *server, const char *address, int port, Error *error) {
  static const LobbyHooks hooks = {plan, on_start, on_end, stop_listening};
  server->lobby = lobby_create(server->loop, server->play->pace, &hooks, server);
  server->listener = listener_open(server->loop, address, port, on_connection, server, error);
  return server->listener != NULL;
}

bool open_server_run(OpenServer *server, Error *error) {
  event_loop_on_signal(server->loop, stop, server);
  printf("waiting for client connection on port %d\n", listener_port(server->listener));
  fflush(stdout);
  event_loop_run(server->loop);
  event_loop_on_signal(server->loop, NULL, NULL);
  size_t dropped = lobby_playing(server->lobby);
  if (dropped)
    fprintf(stderr, "syrtis: stopped with %zu trial%s under way\n", dropped,
            dropped > 1 ? "s" : "");
  return !(server->once && (server->listener || dropped)) || FAIL(error, "interrupted");
}

void open_server_close(OpenServer *server) {
  stop_listening(server);
  lobby_free(server->lobby);
}
