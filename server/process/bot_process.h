/* A running program with its keeper, as the arena sees it. */
#pragma once

#include "common/base/error.h"
#include "server/net/allowance.h"
#include "server/net/connection.h"
#include "server/net/turn_clock.h"
#include "server/process/keeper.h"

typedef struct BotProcess BotProcess;

typedef struct BotExit {
  KeeperReport report;
  bool unreported; /* the keeper could not start the bot, or was itself killed */
  bool silent;     /* it talks on stdin and stdout, and never wrote there */
  Error complaint; /* about what it wrote there, or empty */
  Error failure;   /* where and why a script stopped, or empty */
  Text log;        /* the end of its stdout and stderr */
  /* On the limits of its dialect's arena that it broke, or empty. */
  char remark[TURN_REMARK_SIZE];
} BotExit;

/* No process of the tree is left, and the BotProcess is freed. Takes over `exit.log`. */
typedef void BotExitCallback(void *context, BotExit exit);

/* NULL on failure. The launch need not outlive the call. */
BotProcess *bot_process_start(EventLoop *loop, const Launch *launch, BotExitCallback *callback,
                              void *context, Error *error);

/* Kills the tree unless it has exited by then. The callback follows either way. */
void bot_process_stop(BotProcess *process, double grace_s);

Activity bot_process_activity(BotProcess *process);

/* Appends "exited with status 3" or the like; nothing for a bot that was merely stopped. */
void bot_exit_describe(const BotExit *exit, Text *out);
