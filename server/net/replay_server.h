/* Serves a recording's telemetry to one bot, and prints the findings: the work behind `syrtis
 * replay`. A bot may take as long as it likes, for it may be in a debugger. */
#pragma once

#include "server/net/connection.h"
#include "server/referee/recording/telemetry_replay.h"

/* Start with the first three, and zeros. */
typedef struct Replay {
  TelemetryReplay *telemetry;
  double speed; /* 0 for lockstep */
  EventLoop *loop;
  void (*on_finish)(void *context); /* optional */
  void *context;

  Connection *connection;
  Alarm alarm;
  uint64_t origin_ns;
  bool lingering, flooded;
} Replay;

/* Takes over the bot's connection, and serves it while the loop runs. */
void replay_begin(Replay *replay, Connection *connection);

/* Once the loop has stopped: fails if the bot's fault cut the replay short. */
bool replay_check(const Replay *replay, Error *error);

/* All of that, for the first bot that connects. */
bool replay_server_run(TelemetryReplay *telemetry, const char *address, int port, double speed,
                       Error *error);
