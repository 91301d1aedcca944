#include "server/process/bot_process.h"

#include "common/base/alloc.h"
#include "server/process/fork.h"
#include "server/process/process_tree.h"
#include "server/process/shell_status.h"

#include <signal.h>

struct BotProcess {
  EventLoop *loop;
  pid_t keeper;
  ProcessTree tree;
  Connection *connection;
  Text received;
  Alarm grace;
  BotExitCallback *callback;
  void *context;
};

static void on_bytes(void *context, Span bytes) {
  text_add_span(&((BotProcess *)context)->received, bytes);
}

static void on_end(void *context) {
  BotProcess *process = context;
  alarm_cancel(process->loop, &process->grace);
  connection_close(process->connection);
  fork_await_exit(process->keeper);
  BotExit exit = {.log = process->received, .unreported = true};
  if (exit.log.length >= sizeof exit.report) {
    memcpy(&exit.report, exit.log.data, sizeof exit.report);
    text_consume(&exit.log, sizeof exit.report);
    exit.unreported = false;
  }
  free(process->tree.known);
  BotProcess ended = *process;
  free(process);
  ended.callback(ended.context, exit);
}

static void order_stop(void *context) {
  BotProcess *process = context;
  connection_shut_down(process->connection);
  /* A bot can suspend its keeper. */
  kill(process->keeper, SIGCONT);
}

BotProcess *bot_process_start(EventLoop *loop, const Launch *launch, BotExitCallback *callback,
                              void *context, Error *error) {
  static const ConnectionHandlers handlers = {.on_bytes = on_bytes, .on_end = on_end};
  Connection *connection = NULL;
  int arena = -1;
  /* uv_spawn() would have to load this whole program again, and keeps the CPU time to itself. */
  pid_t keeper = fork_connected(loop, &connection, &arena);
  if (!keeper)
    keeper_run(launch, arena);
  if (keeper < 0) {
    error_set(error, "cannot start a bot: %s", strerror(errno));
    return NULL;
  }
  BotProcess *process = NEW(BotProcess, 1);
  *process = (BotProcess){.loop = loop,
                          .keeper = keeper,
                          .tree = {.root = keeper},
                          .connection = connection,
                          .grace = {.ring = order_stop, .context = process},
                          .callback = callback,
                          .context = context};
  connection_attend(connection, &handlers, process);
  return process;
}

void bot_process_stop(BotProcess *process, double grace_s) {
  alarm_set_after(process->loop, &process->grace, grace_s);
}

Activity bot_process_activity(BotProcess *process) {
  double cpu_s = process_tree_survey(&process->tree, 0).cpu_s;
  return (Activity){cpu_s, process_tree_is_busy(&process->tree)};
}

void bot_exit_describe(const BotExit *exit, Text *out) {
  int status = shell_status(exit->report.status);
  int killer = status - SHELL_SIGNAL_BASE;
  if (exit->unreported)
    text_add(out, "lost the process that watched over it");
  else if (exit->failure.message[0])
    text_format(out, "stopped at %s", exit->failure.message);
  else if (exit->report.limit[0])
    text_add(out, exit->report.limit);
  else if (exit->complaint.message[0])
    text_format(out, "was cut off (%s)", exit->complaint.message);
  else if (exit->report.stopped)
    return;
  else if (killer > 0 && killer < SIGRTMIN)
    text_format(out, "was killed by signal %d (%s)", killer, strsignal(killer));
  else
    text_format(out, "exited with status %d", status);
}
