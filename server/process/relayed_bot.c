#include "server/process/relayed_bot.h"

#include "server/net/listener.h"
#include "server/net/relay_translator.h"
#include "server/process/bot_process.h"
#include "server/process/stdin_watch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define BOT_HOST "127.0.0.1"

enum { SHELL_SIGNAL_BASE = 128, FIRST_LOOK_NS = NS_PER_MS, LOOK_BACKOFF_DIVISOR = 8 };

/* For a bot to exit by itself after its trial. Another arena's bots never do. */
static const double exit_grace_s = 2;

typedef struct Run {
  EventLoop *loop;
  const RelayedOptions *options;
  BotProcess *process;
  Listener *listener; /* until the bot connects */
  RelayBot pipes;     /* until the relay takes them */
  ino_t stdin_inode;
  ProcessTree tree;
  uint64_t started_ns;
  Alarm look, review;
  Relay *relay;
  bool connected, failed;
  Error *error;
  RelayedOutcome outcome;
} Run;

/* Every change is looked at from here, once the loop has read what else has arrived. */
static void schedule_review(Run *run) {
  alarm_set(run->loop, &run->review, 0);
}

static void stop_waiting(Run *run) {
  alarm_cancel(run->loop, &run->look);
  listener_close(run->listener);
  run->listener = NULL;
  if (run->pipes.from)
    connection_close(run->pipes.from);
  if (run->pipes.to)
    connection_close(run->pipes.to);
  run->pipes = (RelayBot){0};
}

static void give_up(Run *run) {
  run->failed = true;
  stop_waiting(run);
  if (run->process)
    bot_process_stop(run->process, 0);
  schedule_review(run);
}

static void on_welcome(void *context, int64_t trials_left) {
  ((Run *)context)->outcome.trials_left = trials_left;
}

static void on_trial_over(void *context) {
  Run *run = context;
  const Dialect *dialect = run->options->route.dialect;
  if (run->process)
    bot_process_stop(run->process, !dialect || dialect == &relay_plain_dialect ? exit_grace_s : 0);
}

static void on_relay_end(void *context, const Error *failure) {
  Run *run = context;
  run->relay = NULL;
  if (failure) {
    *run->error = *failure;
    give_up(run);
  }
  schedule_review(run);
}

static void connect_onward(Run *run, RelayBot bot) {
  static const RelayHooks hooks = {on_welcome, on_trial_over, on_relay_end};
  run->connected = true;
  run->pipes = (RelayBot){0};
  stop_waiting(run);
  run->relay = relay_start(run->loop, &run->options->route, bot, &hooks, run, run->error);
  if (!run->relay)
    give_up(run);
}

static void on_connection(void *context, Connection *connection) {
  connect_onward(context, (RelayBot){connection, connection});
}

static bool has_spoken(const Run *run) {
  return run->pipes.from && connection_held(run->pipes.from)->length;
}

/* The server's clock starts with the connection, so that waits until the bot can answer. */
static void look_at_bot(void *context) {
  Run *run = context;
  uint64_t now_ns = uv_hrtime();
  uint64_t waited_ns = now_ns - run->started_ns;
  if (has_spoken(run) || (double)waited_ns > run->options->start_s * 1e9 ||
      stdin_is_awaited(&run->tree, run->stdin_inode))
    connect_onward(run, run->pipes);
  else
    alarm_set(run->loop, &run->look, now_ns + FIRST_LOOK_NS + waited_ns / LOOK_BACKOFF_DIVISOR);
}

static void review(void *context) {
  Run *run = context;
  if (run->process)
    return;
  if (has_spoken(run))
    connect_onward(run, run->pipes);
  stop_waiting(run);
  if (run->relay)
    relay_note_bot_gone(run->relay);
}

static void on_process_exit(void *context, BotExit exit) {
  Run *run = context;
  int status = exit.report.stopped ? 0 : exit.report.status;
  run->process = NULL;
  run->outcome.status =
      WIFSIGNALED(status) ? SHELL_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
  text_free(&exit.log);
  alarm_cancel(run->loop, &run->look);
  if (exit.unreported) {
    error_set(run->error, "lost the process that watched over the bot");
    give_up(run);
  }
  schedule_review(run);
}

static void interrupt(void *context) {
  Run *run = context;
  if (run->relay)
    relay_abort(run->relay);
  run->relay = NULL;
  error_set(run->error, "interrupted");
  give_up(run);
}

static bool launch(Run *run, const Text *command) {
  Launch launch = {.argv = (const char *const[]){"/bin/sh", "-c", command->data, NULL},
                   .on_terminal = true,
                   .keeps_stdout = true};
  run->process = bot_process_start(run->loop, &launch, on_process_exit, run, run->error);
  return run->process != NULL;
}

static bool launch_on_port(Run *run, Text *command) {
  run->listener = listener_open(run->loop, BOT_HOST, 0, on_connection, run, run->error);
  if (!run->listener)
    return false;
  text_format(command, " " BOT_HOST " %d", listener_port(run->listener));
  return launch(run, command);
}

/* Puts one end of a new pipe in the place of this process's stdin or stdout, for a child to
 * inherit, and gives the other end. */
static Connection *divert(EventLoop *loop, int standard_fd) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return NULL;
  dup2(ends[standard_fd], standard_fd);
  close(ends[standard_fd]);
  return connection_adopt(loop, ends[!standard_fd]);
}

static bool launch_on_pipes(Run *run, const Text *command) {
  int own[] = {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
  run->pipes.to = divert(run->loop, STDIN_FILENO);
  run->pipes.from = divert(run->loop, STDOUT_FILENO);
  struct stat status = {0};
  bool ok = (run->pipes.to && run->pipes.from && !fstat(STDIN_FILENO, &status)) ||
            FAIL(run->error, "cannot make pipes for the bot: %s", strerror(errno));
  ok = ok && launch(run, command);
  for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) {
    dup2(own[fd], fd);
    close(own[fd]);
  }
  run->stdin_inode = status.st_ino;
  run->started_ns = uv_hrtime();
  alarm_set(run->loop, &run->look, run->started_ns + FIRST_LOOK_NS);
  return ok;
}

bool relayed_bot_run(EventLoop *loop, const Bot *bot, const RelayedOptions *options,
                     RelayedOutcome *outcome, Error *error) {
  Run run = {.loop = loop,
             .options = options,
             .look = {.ring = look_at_bot, .context = &run},
             .review = {.ring = review, .context = &run},
             .error = error};
  Text command = {0};
  bot_add_command(bot, &command);
  event_loop_on_signal(loop, interrupt, &run);
  if (!(options->route.dialect ? launch_on_pipes(&run, &command) : launch_on_port(&run, &command)))
    give_up(&run);
  text_free(&command);
  event_loop_run(loop);
  event_loop_on_signal(loop, NULL, NULL);
  free(run.tree.known);
  *outcome = run.outcome;
  return !run.failed && (run.connected || run.outcome.status ||
                         FAIL(error, "the bot exited before it began to play"));
}
