#include "server/process/keeper.h"

#include "common/base/alloc.h"
#include "common/base/text.h"
#include "server/process/process_tree.h"
#include "server/process/shell_status.h"
#include "server/process/tree_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { ARENA_FD = 3, FIRST_GIVEN_FD = 4, SURVEY_MS = 100, BOT_FILE_LIMIT = 4096 };

typedef struct Keeper {
  const Launch *launch;
  pid_t bot;
  bool bot_reaped;
  int output_fd;
  int signal_fd;
  int64_t output_bytes;
  Text log;
  ProcessTree tree;
  KeeperReport report;
} Keeper;

static void lower_limit(int resource, rlim_t value) {
  setrlimit(resource, &(struct rlimit){value, value});
}

/* Should the machine run out of memory between two surveys, the kernel picks a bot to kill. */
static void volunteer_for_killing(void) {
  int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (fd >= 0)
    dprintf(fd, "1000");
}

static _Noreturn void become_bot(const Launch *launch, int output_fd) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!launch->on_terminal) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output_fd, STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
  }
  if (!launch->keeps_stdout)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  static const int places[GIVEN_COUNT] = {STDIN_FILENO, STDOUT_FILENO, ARENA_FD};
  for (int i = 0; i < GIVEN_COUNT; i++)
    if (launch->given[i])
      dup2(FIRST_GIVEN_FD + i, places[i]);
  lower_limit(RLIMIT_NOFILE, BOT_FILE_LIMIT);
  if (launch->limits.output_mb)
    lower_limit(RLIMIT_FSIZE, (rlim_t)launch->limits.output_mb << 20);
  if (launch->limits.memory_mb)
    volunteer_for_killing();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  if (!launch->folder || !chdir(launch->folder))
    execvp(launch->argv[0], (char *const *)launch->argv);
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", launch->argv[0], strerror(errno));
  _exit(SHELL_CANNOT_RUN);
}

static bool drain_output(Keeper *keeper) {
  char block[BOT_LOG_LIMIT];
  ssize_t length = read(keeper->output_fd, block, sizeof block);
  if (length <= 0)
    return false;
  keeper->output_bytes += length;
  text_add_span(&keeper->log, (Span){block, (size_t)length});
  if (keeper->log.length > 2 * BOT_LOG_LIMIT)
    text_consume(&keeper->log, keeper->log.length - BOT_LOG_LIMIT);
  return true;
}

/* False once no descendant is left. */
static bool reap(Keeper *keeper) {
  int status = 0;
  pid_t pid = 0;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
    if (pid == keeper->bot && !keeper->bot_reaped) {
      keeper->bot_reaped = true;
      keeper->report.status = status;
    }
  }
  return !pid;
}

static double reaped_cpu_s(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void check_limit(Keeper *keeper, double used, double limit, const char *unit) {
  if (limit > 0 && used > limit)
    snprintf(keeper->report.limit, sizeof keeper->report.limit, "used more than the limit of %g %s",
             limit, unit);
}

/* Processes are read one by one, so pages that change hands meanwhile, as in a fork or an exit, can
 * be counted twice. A second count settles it. */
static void check_memory(Keeper *keeper, TreeUsage *usage) {
  double limit_mb = (double)keeper->launch->limits.memory_mb;
  if (!limit_mb || !tree_memory_exceeds(&keeper->tree, usage, keeper->launch->folder, limit_mb))
    return;
  *usage = process_tree_survey(&keeper->tree, 0);
  if (tree_memory_exceeds(&keeper->tree, usage, keeper->launch->folder, limit_mb))
    check_limit(keeper, INFINITY, limit_mb, "MB of memory");
}

static void check_tree(Keeper *keeper) {
  const ProcessLimits *limits = &keeper->launch->limits;
  if (!limits->cpu_s && !limits->memory_mb && !limits->processes)
    return;
  TreeUsage usage = process_tree_survey(&keeper->tree, 0);
  keeper->report.cpu_s = usage.cpu_s;
  check_limit(keeper, keeper->report.cpu_s, limits->cpu_s, "s of CPU time");
  check_memory(keeper, &usage);
  check_limit(keeper, (double)(usage.processes - keeper->launch->helpers),
              (double)limits->processes, "processes");
}

/* True for an order to stop, false for a child's exit. */
static bool take_signal(Keeper *keeper) {
  struct signalfd_siginfo info;
  return read(keeper->signal_fd, &info, sizeof info) == sizeof info && info.ssi_signo != SIGCHLD;
}

/* Returns when the bot is done or must be stopped. One that exits with 0 and leaves children has
 * only put itself in the background. */
static void watch(Keeper *keeper) {
  enum { ARENA, SIGNALS, OUTPUT };
  struct pollfd fds[] = {
      {ARENA_FD, POLLIN, 0}, {keeper->signal_fd, POLLIN, 0}, {keeper->output_fd, POLLIN, 0}};
  uint64_t surveyed_ns = uv_hrtime();
  while (!keeper->report.limit[0]) {
    poll(fds, OUTPUT + 1, SURVEY_MS);
    keeper->report.signalled = fds[SIGNALS].revents && take_signal(keeper);
    if (!reap(keeper) || keeper->report.status || fds[ARENA].revents || keeper->report.signalled)
      return;
    if (fds[OUTPUT].revents && !drain_output(keeper))
      fds[OUTPUT].fd = -1;
    check_limit(keeper, (double)keeper->output_bytes / (1 << 20),
                (double)keeper->launch->limits.output_mb, "MB of output");
    if (uv_hrtime() - surveyed_ns >= SURVEY_MS * UINT64_C(1000000)) {
      check_tree(keeper);
      surveyed_ns = uv_hrtime();
    }
  }
}

static void kill_tree(Keeper *keeper) {
  keeper->report.stopped = !keeper->bot_reaped;
  if (!keeper->bot_reaped && keeper->launch->helpers)
    keeper->report.cpu_s = process_tree_survey(&keeper->tree, 0).cpu_s;
  /* Once its leader is reaped, a group's number may pass to a stranger. */
  if (!keeper->bot_reaped)
    kill(-keeper->bot, SIGKILL);
  while (reap(keeper)) {
    process_tree_survey(&keeper->tree, SIGKILL);
    if (poll(&(struct pollfd){keeper->signal_fd, POLLIN, 0}, 1, SURVEY_MS) > 0)
      take_signal(keeper);
  }
}

/* Keeps only the arena's socket and what the bot is given, from ARENA_FD on. */
static void keep_descriptors(const Launch *launch, int arena) {
  enum { KEPT = 1 + GIVEN_COUNT };
  int copies[KEPT];
  for (int i = 0; i < KEPT; i++)
    copies[i] =
        fcntl(i && launch->given[i - 1] ? launch->given[i - 1] : arena, F_DUPFD, ARENA_FD + KEPT);
  for (int i = 0; i < KEPT; i++)
    if (dup3(copies[i], ARENA_FD + i, O_CLOEXEC) < 0)
      _exit(1);
  closefrom(ARENA_FD + KEPT);
}

static void leave_arena(void) {
  setsid();
  prctl(PR_SET_NAME, "bot-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int number = 1; number < SIGRTMIN; number++)
    signal(number, SIG_DFL);
}

static int open_signals(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signalfd(-1, &signals, SFD_CLOEXEC);
}

/* The user's own options come last, and so hold. */
static void add_options(Strings *variables, const char *name, Text *options) {
  if (!options->length)
    return;
  if (getenv(name))
    text_put_word(options, getenv(name));
  text_truncate(options, options->length - 1);
  strings_add(variables, name);
  strings_take(variables, options->data);
}

/* The JVM and Node.js size their heaps by the machine's memory, and would be killed for garbage
 * that they saw no cause to collect. Each needs some room beside its heap. */
static void limit_heaps(double limit_mb, Text *java, Text *node) {
  double heap_mb = fmax(0.8 * limit_mb - 64, 0.25 * limit_mb);
  text_format(java, "-XX:MaxRAM=%.0fm -XX:MaxRAMPercentage=%.0f -XX:MinRAMPercentage=%.0f ",
              limit_mb, 100 * heap_mb / limit_mb, 100 * heap_mb / limit_mb);
  text_format(node, "--max-old-space-size=%.0f --max-semi-space-size=%.0f ", heap_mb,
              fmin(ceil(limit_mb / 64), 16));
}

Strings launch_environment(const Launch *launch) {
  Strings variables = {0};
  Text java = {0};
  Text node = {0};
  if (launch->drawing)
    strings_add_words(&variables, "SYRTIS_DRAW 1");
  /* That is a terminal, on which Node.js would print numbers in colour. */
  if (launch->given[GIVEN_STDOUT])
    strings_add_words(&variables, "TERM dumb NO_COLOR 1");
  if (launch->limits.memory_mb > 0)
    limit_heaps((double)launch->limits.memory_mb, &java, &node);
  /* As an address, so that a sandbox needs no file for it. */
  if (launch->javascript) {
    text_add(&node, "--import=data:text/javascript,");
    text_add_percent_encoded(&node, span_of(launch->javascript));
    text_add_char(&node, ' ');
  }
  add_options(&variables, "JAVA_TOOL_OPTIONS", &java);
  add_options(&variables, "NODE_OPTIONS", &node);
  return variables;
}

_Noreturn void keeper_run(const Launch *launch, int arena) {
  leave_arena();
  keep_descriptors(launch, arena);
  unsetenv("SYRTIS_TOKEN");
  if (launch->given[GIVEN_STDOUT])
    unsetenv("FORCE_COLOR");
  Strings variables = launch_environment(launch);
  for (size_t i = 0; i < variables.count; i += 2)
    setenv(variables.items[i], variables.items[i + 1], true);
  strings_free(&variables);
  Keeper keeper = {.launch = launch, .signal_fd = open_signals(), .tree = {.root = getpid()}};
  int output[2];
  /* After fork(), libuv would close the numbers of two descriptors that are no longer its own. */
  if (keeper.signal_fd < 0 || pipe2(output, O_CLOEXEC) || (keeper.bot = _Fork()) < 0)
    _exit(1);
  if (!keeper.bot)
    become_bot(launch, output[1]);
  close(output[1]);
  close_range(FIRST_GIVEN_FD, FIRST_GIVEN_FD + GIVEN_COUNT - 1, 0);
  keeper.output_fd = output[0];

  watch(&keeper);
  kill_tree(&keeper);
  fcntl(keeper.output_fd, F_SETFL, O_NONBLOCK);
  while (drain_output(&keeper))
    ;
  if (keeper.log.length > BOT_LOG_LIMIT)
    text_consume(&keeper.log, keeper.log.length - BOT_LOG_LIMIT);
  /* The kernel hands on no times for the processes of a sandbox that is killed. */
  keeper.report.cpu_s = fmax(keeper.report.cpu_s, reaped_cpu_s());

  struct iovec parts[] = {{&keeper.report, sizeof keeper.report},
                          {keeper.log.data, keeper.log.length}};
  _exit(writev(ARENA_FD, parts, 2) < 0);
}
