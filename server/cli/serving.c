#include "server/cli/serving.h"

#include "server/maps/map_source.h"
#include "server/net/listener.h"

typedef struct Server {
  ServeOptions *options;
  TrialObserver *reporter;
  MapList maps;
  uint64_t rotation; /* trials before the maps and seeds repeat */
  EventLoop *loop;
  Listener *listener;
  Lobby *lobby;
  TrialOutputs *outputs;
} Server;

const Option listen_options[] = {
    {"port", 'p', OPTION_INTEGER, offsetof(ServeOptions, port), "PORT",
     "listen on this port (default: 17676; 0 picks a free one)", 0, 65535},
    {"listen", 0, OPTION_STRING, offsetof(ServeOptions, address), "ADDRESS",
     "listen on this address (default: loopback only; :: is everywhere)", 0, 0},
    {0},
};

static bool plan(void *context, uint64_t number, TrialSetup *setup) {
  Server *server = context;
  if (server->options->once && number == server->rotation)
    return false;
  number %= server->rotation;
  *setup =
      play_options_setup(&server->options->play, server->maps.maps[number % server->maps.count],
                         number / server->maps.count);
  return true;
}

static void on_start(void *context, Trial *trial) {
  Server *server = context;
  trial_observe(trial, server->reporter, server->options);
  trial_outputs_watch(server->outputs, trial);
}

static void stop(void *context) {
  uv_stop(event_loop_uv(((Server *)context)->loop));
}

static void on_end(void *context, Trial *trial) {
  (void)trial;
  Server *server = context;
  if (!server->listener && !lobby_playing(server->lobby))
    stop(server);
}

static void stop_listening(void *context) {
  Server *server = context;
  listener_close(server->listener);
  server->listener = NULL;
}

static void on_connection(void *context, Connection *connection) {
  lobby_admit(((Server *)context)->lobby, connection, NULL);
}

/* A server without an end is meant to be stopped by a signal; one with --once is not. */
static bool serve(Server *server, Error *error) {
  static const LobbyHooks hooks = {plan, on_start, on_end, stop_listening};
  server->lobby = lobby_create(server->loop, server->options->play.pace, &hooks, server);
  trial_outputs_offer_seats(server->outputs, server->lobby);
  event_loop_on_signal(server->loop, stop, server);
  printf("waiting for client connection on port %d\n", listener_port(server->listener));
  fflush(stdout);
  event_loop_run(server->loop);
  event_loop_on_signal(server->loop, NULL, NULL);

  size_t dropped = lobby_playing(server->lobby);
  bool unfinished = server->options->once && (server->listener || dropped);
  if (dropped)
    fprintf(stderr, "syrtis: stopped with %zu trial%s under way\n", dropped,
            dropped > 1 ? "s" : "");
  stop_listening(server);
  trial_outputs_offer_seats(server->outputs, NULL);
  lobby_free(server->lobby);
  return !unfinished || FAIL(error, "interrupted");
}

static bool open_and_serve(Server *server, Error *error) {
  const ServeOptions *options = server->options;
  server->rotation = server->maps.count * (uint64_t)options->play.seeds;
  server->loop = event_loop_create();
  server->listener = listener_open(server->loop, options->address, (int)options->port,
                                   on_connection, server, error);
  if (server->listener)
    server->outputs = trial_outputs_open(server->loop, &options->outputs,
                                         options->once && server->rotation == 1, error);
  bool ok = server->outputs && serve(server, error);
  stop_listening(server);
  if (server->outputs && !trial_outputs_close(server->outputs, error))
    ok = false;
  event_loop_free(server->loop);
  return ok;
}

int serving_run(ServeOptions *options, const StringList *operands, TrialObserver *reporter,
                Error *error) {
  if (!operands->count)
    return USAGE(error, "name at least one map");
  Server server = {.options = options, .reporter = reporter};
  int status = EXIT_FAILED;
  if (map_list_open(&server.maps, operands, error)) {
    if (!play_options_settle(&options->play, server.maps.maps, server.maps.count, error))
      status = EXIT_USAGE;
    else if (open_and_serve(&server, error))
      status = EXIT_DONE;
  }
  map_list_free(&server.maps);
  return status;
}
