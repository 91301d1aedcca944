/* Runs a bot for one trial behind a relay. */
#pragma once

#include "server/net/relay.h"
#include "server/process/bots.h"

typedef struct RelayedOptions {
  RelayRoute route;  /* without a dialect */
  const char *stdio; /* as in LaunchOptions */
  double start_s;    /* left to such a bot to start, or to fail, before the server is called */
} RelayedOptions;

typedef struct RelayedOutcome {
  int status;          /* the bot's, as sh would give it; 0 if it had to be ended after its trial */
  int64_t trials_left; /* by a host's word; otherwise 0 */
  char remark[TURN_REMARK_SIZE]; /* as in a BotExit */
} RelayedOutcome;

/* Runs the loop until the bot and all its processes are gone. False if the relay failed or was
 * interrupted, or if the bot gave up with status 0 before it connected. */
bool relayed_bot_run(EventLoop *loop, const Bot *bot, const RelayedOptions *options,
                     RelayedOutcome *outcome, Error *error);
