#include "server/process/bot_launch.h"

#include "common/base/alloc.h"
#include "common/base/strings.h"
#include "server/net/listener.h"
#include "server/net/relay.h"
#include "server/net/relay_translator.h"
#include "server/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#define LOOPBACK "127.0.0.1"
/* Any port will do in a network of its own. */
#define SANDBOX_PORT "17676"

enum { SANDBOX_PROCESSES = 2 /* bubblewrap, and syrtis-init */ };

struct RunningBot {
  EventLoop *loop;
  BotProcess *process; /* NULL once it has exited */
  /* The bot's connection comes by one of these three. */
  Listener *listener;
  Connection *carrier;    /* from its sandbox */
  Connection *translated; /* the arena's end of `relay`, until it is handed over */
  Relay *relay;
  RelayRoute route;
  TurnClock clock;
  bool is_script;
  double grace_s;
  Alarm review;
  BotExit exit;
  const LaunchHooks *hooks;
  void *context;
};

static void stop_waiting(RunningBot *running) {
  listener_close(running->listener);
  if (running->carrier)
    connection_close(running->carrier);
  if (running->translated)
    connection_close(running->translated);
  running->listener = NULL;
  running->carrier = running->translated = NULL;
}

static void on_connection(void *context, Connection *connection) {
  RunningBot *running = context;
  stop_waiting(running);
  running->hooks->on_connection(running->context, connection);
}

static void on_carrier_bytes(void *context, Span bytes) {
  (void)bytes;
  Connection *connection = connection_take_passed(((RunningBot *)context)->carrier);
  if (connection)
    on_connection(context, connection);
}

static void on_carrier_end(void *context) {
  stop_waiting(context);
}

/* From an alarm, so that a connection that came just before the exit is seen first. */
static void review(void *context) {
  RunningBot *running = context;
  Connection *translated = running->translated;
  running->translated = NULL;
  if (translated)
    running->hooks->on_connection(running->context, translated);
  if (running->process || running->relay)
    return;
  stop_waiting(running);
  if (running->route.clock)
    turn_clock_report(&running->clock, running->exit.remark);
  running->hooks->on_exit(running->context, running->exit);
  free(running);
}

static void on_process_exit(void *context, BotExit exit) {
  RunningBot *running = context;
  running->process = NULL;
  running->exit.report = exit.report;
  running->exit.unreported = exit.unreported;
  running->exit.log = exit.log;
  if (running->is_script)
    script_read_failure(&running->exit);
  if (running->relay)
    relay_note_bot_gone(running->relay);
  alarm_set(running->loop, &running->review, 0);
}

void bot_stop(RunningBot *running, double grace_s) {
  stop_waiting(running);
  if (running->process && grace_s < running->grace_s)
    bot_process_stop(running->process, running->grace_s = grace_s);
}

Activity bot_activity(RunningBot *running) {
  if (running->process && running->is_script)
    return script_activity;
  return running->process ? bot_process_activity(running->process) : (Activity){0};
}

static void on_stdout_bytes(void *context) {
  ((RunningBot *)context)->exit.silent = false;
}

/* Another arena's bots never exit by themselves. */
static void on_trial_over(void *context) {
  RunningBot *running = context;
  if (running->route.dialect != &relay_plain_dialect)
    bot_stop(running, 0);
}

static void on_relay_end(void *context, const Error *failure) {
  RunningBot *running = context;
  running->relay = NULL;
  if (failure) {
    running->exit.complaint = *failure;
    if (running->process)
      bot_process_stop(running->process, running->grace_s = 0);
  }
  alarm_set(running->loop, &running->review, 0);
}

/* Gives the arena's end. Unlike a socket, a pipe can be opened again as /dev/stdin. */
static Connection *open_stdin(EventLoop *loop, int *given) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return NULL;
  *given = ends[0];
  return connection_adopt(loop, ends[1]);
}

/* Its stdout is a terminal, since that is where languages' runtimes write each line as it ends. To
 * a pipe, C, Perl, Python and others hold it back until the buffer is full. */
static bool await_on_stdio(RunningBot *running, const LaunchOptions *options, Launch *launch,
                           Error *error) {
  static const RelayHooks hooks = {
      .on_bot_bytes = on_stdout_bytes, .on_trial_over = on_trial_over, .on_end = on_relay_end};
  const Dialect *dialect = relay_dialect_named(options->stdio, error);
  if (!dialect)
    return false;
  running->clock = (TurnClock){.dialect = dialect};
  running->route =
      (RelayRoute){.dialect = dialect, .clock = dialect->turn_ms ? &running->clock : NULL};
  launch->javascript = dialect->javascript;
  RelayBot pipes = {connection_open_terminal(running->loop, &launch->given[GIVEN_STDOUT]),
                    open_stdin(running->loop, &launch->given[GIVEN_STDIN])};
  Connection *ends[2];
  if (!pipes.from || !pipes.to || !connection_pair(running->loop, ends)) {
    error_set(error, "cannot make a pipe and a pseudo-terminal for a bot: %s", strerror(errno));
    if (pipes.from)
      connection_close(pipes.from);
    if (pipes.to)
      connection_close(pipes.to);
    return false;
  }
  running->relay = relay_join(running->loop, &running->route, ends[0], pipes, &hooks, running);
  running->translated = ends[1];
  running->exit.silent = true;
  /* Such a bot gives no sign of having started until it answers. */
  connection_allow_start(running->translated, options->start_s);
  connection_expect_lines(running->translated, dialect->reply);
  alarm_set(running->loop, &running->review, 0);
  return true;
}

static bool await_from_sandbox(RunningBot *running, Launch *launch, Error *error) {
  static const ConnectionHandlers handlers = {.on_bytes = on_carrier_bytes,
                                              .on_end = on_carrier_end};
  int ends[2];
  if (!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
    launch->given[GIVEN_CARRIER] = ends[1];
    running->carrier = connection_adopt_carrier(running->loop, ends[0]);
  }
  if (running->carrier)
    connection_attend(running->carrier, &handlers, running);
  return running->carrier || FAIL(error, "cannot start a bot: %s", strerror(errno));
}

/* Ends with NULL. */
static Strings command_line(const RunningBot *running, const Bot *bot, const LaunchOptions *options,
                            const Launch *launch) {
  const char *host = options->host ? options->host : LOOPBACK;
  Text command = {0};
  bot_add_command(bot, &command);
  if (bot->is_script)
    text_format(&command, " --seed %" PRIu64, options->script_seed);
  if (running->listener)
    text_format(&command, " %s %d", host, listener_port(running->listener));
  else if (running->carrier)
    text_format(&command, " %s " SANDBOX_PORT, host);

  Strings words = {0};
  for (size_t i = 0; i < bot->sandbox.count; i++)
    strings_add(&words, bot->sandbox.items[i]);
  Strings variables = launch_environment(launch);
  for (size_t i = 0; bot->sandbox.count && i < variables.count; i += 2) {
    strings_add(&words, "--setenv");
    strings_add(&words, variables.items[i]);
    strings_add(&words, variables.items[i + 1]);
  }
  strings_free(&variables);
  if (bot->sandbox.count)
    strings_take(&words, file_beside_program("syrtis-init"));
  strings_add_words(&words, running->carrier     ? "--listen " SANDBOX_PORT
                            : bot->sandbox.count ? ""
                                                 : "/bin/sh -c");
  strings_take(&words, command.data);
  strings_take(&words, NULL);
  return words;
}

bool bot_talks_on_stdio(const Bot *bot, const LaunchOptions *options) {
  return options->stdio && !bot->built_in && !bot->is_script;
}

static bool await_connection(RunningBot *running, const Bot *bot, const LaunchOptions *options,
                             Launch *launch, Error *error) {
  if (bot_talks_on_stdio(bot, options))
    return await_on_stdio(running, options, launch, error);
  if (bot->sandbox.count)
    return await_from_sandbox(running, launch, error);
  running->listener = listener_open(running->loop, LOOPBACK, 0, on_connection, running, error);
  if (running->listener && options->refuses_other_users)
    listener_refuse_other_users(running->listener);
  return running->listener != NULL;
}

RunningBot *bot_launch(EventLoop *loop, const Bot *bot, const LaunchOptions *options,
                       const LaunchHooks *hooks, void *context, Error *error) {
  RunningBot *running = NEW(RunningBot, 1);
  *running = (RunningBot){.loop = loop,
                          .is_script = bot->is_script,
                          .grace_s = INFINITY,
                          .review = {.ring = review, .context = running},
                          .hooks = hooks,
                          .context = context};
  Launch launch = {.limits = options->limits,
                   .helpers = bot->sandbox.count ? SANDBOX_PROCESSES : 0,
                   .drawing = options->drawing,
                   .on_terminal = options->on_terminal,
                   .keeps_stdout = options->keeps_stdout};
  if (bot->is_script)
    launch.limits.cpu_s = 0;
  if (await_connection(running, bot, options, &launch, error)) {
    Strings words = command_line(running, bot, options, &launch);
    launch.argv = (const char *const *)words.items;
    running->process = bot_process_start(loop, &launch, on_process_exit, running, error);
    strings_free(&words);
  }
  for (int i = 0; i < GIVEN_COUNT; i++)
    if (launch.given[i])
      close(launch.given[i]);
  if (running->process)
    return running;
  stop_waiting(running);
  if (running->relay)
    relay_abort(running->relay);
  alarm_cancel(loop, &running->review);
  free(running);
  return NULL;
}
