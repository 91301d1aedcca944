#include "server/contest/replayed_bot.h"

#include "server/process/bot_launch.h"

#include <unistd.h>

enum { GRACE_S = 2 };

typedef struct ReplayedBot {
  Replay replay;
  RunningBot *running; /* NULL once it has exited */
  bool connected;
  Text ending;
} ReplayedBot;

static void on_connection(void *context, Connection *connection) {
  ReplayedBot *replayed = context;
  replayed->connected = true;
  replay_begin(&replayed->replay, connection);
}

/* Someone at a terminal may still be using a debugger. */
static void on_finish(void *context) {
  ReplayedBot *replayed = context;
  if (replayed->running)
    bot_stop(replayed->running, isatty(STDIN_FILENO) ? INFINITY : GRACE_S);
}

static void on_bot_exit(void *context, BotExit exit) {
  ReplayedBot *replayed = context;
  replayed->running = NULL;
  bot_exit_describe(&exit, &replayed->ending);
  text_free(&exit.log);
}

bool replayed_bot_run(TelemetryReplay *telemetry, const Bot *bot, uint64_t seed, double speed,
                      Error *error) {
  static const LaunchHooks hooks = {on_connection, on_bot_exit};
  if (bot->refusal)
    return FAIL(error, "%s", bot->refusal);
  EventLoop *loop = event_loop_create();
  ReplayedBot replayed = {.replay = {.telemetry = telemetry,
                                     .speed = speed,
                                     .loop = loop,
                                     .on_finish = on_finish,
                                     .context = &replayed}};
  replayed.running =
      bot_launch(loop, bot, &(LaunchOptions){.script_seed = seed, .on_terminal = true}, &hooks,
                 &replayed, error);
  bool launched = replayed.running != NULL;
  event_loop_run(loop);
  event_loop_free(loop);
  const char *ending = text_string(&replayed.ending);
  if (replayed.connected && *ending)
    printf("the bot %s\n", ending);
  bool done = launched && replay_check(&replayed.replay, error) &&
              (replayed.connected ||
               FAIL(error, "the bot %s before it connected", *ending ? ending : "ended"));
  text_free(&replayed.ending);
  return done;
}
