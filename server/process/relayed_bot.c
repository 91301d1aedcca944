#include "server/process/relayed_bot.h"

#include "server/process/bot_launch.h"
#include "server/process/shell_status.h"

/* For a bot to exit by itself after its trial. */
static const double exit_grace_s = 2;

typedef struct Run {
  EventLoop *loop;
  const RelayedOptions *options;
  RunningBot *bot;
  bool on_stdio;
  Connection *waiting; /* the bot's, until the relay takes it */
  Alarm call;
  Relay *relay;
  bool connected, failed;
  Error *error;
  RelayedOutcome outcome;
} Run;

static void stop_waiting(Run *run) {
  alarm_cancel(run->loop, &run->call);
  if (run->waiting)
    connection_close(run->waiting);
  run->waiting = NULL;
}

static void give_up(Run *run) {
  run->failed = true;
  stop_waiting(run);
  if (run->relay)
    relay_abort(run->relay);
  run->relay = NULL;
  if (run->bot)
    bot_stop(run->bot, 0);
}

static void on_welcome(void *context, int64_t trials_left) {
  ((Run *)context)->outcome.trials_left = trials_left;
}

static void on_trial_over(void *context) {
  Run *run = context;
  if (run->bot)
    bot_stop(run->bot, exit_grace_s);
}

static void on_relay_end(void *context, const Error *failure) {
  Run *run = context;
  run->relay = NULL;
  if (failure) {
    *run->error = *failure;
    give_up(run);
  }
}

static void call_server(void *context) {
  static const RelayHooks hooks = {
      .on_welcome = on_welcome, .on_trial_over = on_trial_over, .on_end = on_relay_end};
  Run *run = context;
  RelayBot bot = {run->waiting, run->waiting};
  run->connected = true;
  run->waiting = NULL;
  stop_waiting(run);
  run->relay = relay_start(run->loop, &run->options->route, bot, &hooks, run, run->error);
  if (!run->relay)
    give_up(run);
}

static void on_connection(void *context, Connection *connection) {
  Run *run = context;
  run->waiting = connection;
  if (run->on_stdio)
    alarm_set_after(run->loop, &run->call, run->options->start_s);
  else
    call_server(run);
}

static void on_bot_exit(void *context, BotExit exit) {
  Run *run = context;
  run->bot = NULL;
  run->outcome.status = exit.report.stopped ? 0 : shell_status(exit.report.status);
  text_free(&exit.log);
  memcpy(run->outcome.remark, exit.remark, sizeof exit.remark);
  if (!run->failed && (exit.unreported || exit.complaint.message[0])) {
    error_set(run->error, "%s",
              exit.unreported ? "lost the process that watched over the bot"
                              : exit.complaint.message);
    give_up(run);
  }
  if (run->waiting && !exit.silent)
    call_server(run);
  stop_waiting(run);
  if (run->relay)
    relay_note_bot_gone(run->relay);
}

static void interrupt(void *context) {
  Run *run = context;
  error_set(run->error, "interrupted");
  give_up(run);
}

bool relayed_bot_run(EventLoop *loop, const Bot *bot, const RelayedOptions *options,
                     RelayedOutcome *outcome, Error *error) {
  static const LaunchHooks hooks = {on_connection, on_bot_exit};
  LaunchOptions launch = {.stdio = options->stdio,
                          .refuses_other_users = options->route.token != NULL,
                          .on_terminal = true,
                          .keeps_stdout = true};
  Run run = {.loop = loop,
             .options = options,
             .on_stdio = bot_talks_on_stdio(bot, &launch),
             .call = {.ring = call_server, .context = &run},
             .error = error};
  event_loop_on_signal(loop, interrupt, &run);
  run.failed = !(run.bot = bot_launch(loop, bot, &launch, &hooks, &run, error));
  event_loop_run(loop);
  event_loop_on_signal(loop, NULL, NULL);
  *outcome = run.outcome;
  return !run.failed && (run.connected || run.outcome.status ||
                         FAIL(error, "the bot exited before it began to play"));
}
