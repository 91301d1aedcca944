/* Plays a trial with whoever connects, taking the maps and seeds in rotation. Its trials run in
 * this process, so that a person in the viewer can take a seat. */
#pragma once

#include "server/contest/play_options.h"
#include "server/maps/map_source.h"
#include "server/net/listener.h"
#include "server/net/lobby.h"

/* Set the first six members, which are borrowed, and zero the rest. */
typedef struct OpenServer {
  EventLoop *loop;
  const PlayOptions *play;
  const MapList *maps;
  bool once; /* it ends after one trial on each map and seed */
  /* The time to add observers. */
  void (*on_start)(void *context, Trial *trial);
  void *context;
  Listener *listener; /* NULL once no more bots are wanted */
  Lobby *lobby;
} OpenServer;

/* As listener_open(). Call open_server_close() either way. */
bool open_server_listen(OpenServer *server, const char *address, int port, Error *error);

/* Says on stdout that it is waiting, and runs the loop until a signal comes. With `once` it ends by
 * itself, and a signal is a failure. */
bool open_server_run(OpenServer *server, Error *error);

/* Drops the trials under way. */
void open_server_close(OpenServer *server);
