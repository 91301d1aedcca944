#include "server/cli/serving.h"

#include "server/contest/open_server.h"

typedef struct Server {
  ServeOptions *options;
  TrialObserver *reporter;
  MapList maps;
  TrialOutputs *outputs;
} Server;

const Option listen_options[] = {
    {"port", 'p', OPTION_INTEGER, offsetof(ServeOptions, port), "PORT",
     "listen on this port (default: 17676; 0 picks a free one)", 0, 65535},
    {"listen", 0, OPTION_STRING, offsetof(ServeOptions, address), "ADDRESS",
     "listen on this address (default: loopback only; :: is everywhere)", 0, 0},
    {0},
};

static void on_start(void *context, Trial *trial) {
  Server *server = context;
  trial_observe(trial, server->reporter, server->options);
  trial_outputs_watch(server->outputs, trial);
}

static bool open_and_serve(Server *server, Error *error) {
  const ServeOptions *options = server->options;
  OpenServer open = {.loop = event_loop_create(),
                     .play = &options->play,
                     .maps = &server->maps,
                     .once = options->once,
                     .on_start = on_start,
                     .context = server};
  bool single_trial = options->once && server->maps.count == 1 && options->play.seeds == 1;
  bool ok =
      open_server_listen(&open, options->address, (int)options->port, error) &&
      (server->outputs = trial_outputs_open(open.loop, &options->outputs, single_trial, error));
  if (ok) {
    trial_outputs_offer_seats(server->outputs, open.lobby);
    ok = open_server_run(&open, error);
    trial_outputs_offer_seats(server->outputs, NULL);
  }
  open_server_close(&open);
  if (server->outputs && !trial_outputs_close(server->outputs, error))
    ok = false;
  event_loop_free(open.loop);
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
