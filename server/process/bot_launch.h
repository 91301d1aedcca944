/* Starts a bot for one trial, bare or in its sandbox, and gives the connection on which it speaks
 * the wire protocol, whether it connects itself or talks on stdin and stdout. */
#pragma once

#include "server/process/bot_process.h"
#include "server/process/bots.h"
#include "server/process/script_bot.h"

typedef struct LaunchOptions {
  ProcessLimits limits;
  double start_s;    /* its allowance for starting */
  const char *stdio; /* the dialect in which a command talks on stdin and stdout, or NULL */
  const char *host;  /* the name that it is told for 127.0.0.1, or NULL */
  uint64_t script_seed;
  bool refuses_other_users;                /* on the port that it is given */
  bool drawing, on_terminal, keeps_stdout; /* as in a Launch */
} LaunchOptions;

/* Built-in strategies and scripts connect, whatever the options say. */
bool bot_talks_on_stdio(const Bot *bot, const LaunchOptions *options);

typedef struct RunningBot RunningBot;

/* Neither runs before bot_launch() returns. */
typedef struct LaunchHooks {
  /* At most once. Takes over the connection. */
  void (*on_connection)(void *context, Connection *connection);
  /* The last call: the RunningBot is freed. */
  BotExitCallback *on_exit;
} LaunchHooks;

/* NULL if the arena failed. `hooks` is a constant; `bot` and `options` need not outlive the call.
 */
RunningBot *bot_launch(EventLoop *loop, const Bot *bot, const LaunchOptions *options,
                       const LaunchHooks *hooks, void *context, Error *error);

/* No connection is handed over from now on, and the bot is killed unless it exits within
 * `grace_s`, which may be INFINITY. A later call can only shorten that. */
void bot_stop(RunningBot *running, double grace_s);

Activity bot_activity(RunningBot *running);
