/* How a bot is started for a trial: bare, behind the relay, or in its sandbox. */
#pragma once

#include "server/contest/scheduler.h"

#define BOT_HOST "127.0.0.1"

/* A sandbox has a network of its own, so its bot is relayed to a Unix socket. */
typedef struct BotAddress {
  int port;
  const char *socket_file;
} BotAddress;

/* A fresh path for one. The caller frees it. */
char *bot_launch_socket_file(void);

/* As bot_process_start(). */
BotProcess *bot_launch(EventLoop *loop, const Bot *bot, const RunnerOptions *options,
                       BotAddress address, BotExitCallback *callback, void *context, Error *error);
