#include "tests/support/shell.h"

#include "server/support/file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_S = 120, POLL_US = 2000 };

static void redirect(int fd, const char *path, int flags) {
  if (dup2(open(path, flags | O_CLOEXEC), fd) < 0)
    _exit(126);
}

static Started start(const char *command) {
  static int serial;
  serial++;
  Started started = {.out_path = scratch_file(formatted(".output/%d.out", serial), ""),
                     .err_path = scratch_file(formatted(".output/%d.err", serial), "")};
  const char *path = formatted("%s:%s", (char *)keep(file_beside_program("..")), getenv("PATH"));
  started.pid = fork();
  if (started.pid < 0)
    give_up("cannot start %s", command);
  if (started.pid)
    return started;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGPIPE, SIG_DFL);
  signal(SIGINT, SIG_DFL);
  setenv("PATH", path, true);
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, started.out_path, O_WRONLY | O_APPEND);
  redirect(STDERR_FILENO, started.err_path, O_WRONLY | O_APPEND);
  closefrom(STDERR_FILENO + 1);
  execl("/bin/sh", "sh", "-c", command, NULL);
  _exit(127);
}

Finished shell_run(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *command = formatted_list(format, arguments);
  va_end(arguments);
  return shell_wait(start(command));
}

Started shell_start(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *command = formatted_list(format, arguments);
  va_end(arguments);
  return start(formatted("exec %s", command));
}

static const char *await_text(const char *path, const char *marker, const Started *writer) {
  for (double end = seconds_now() + PATIENCE_S; seconds_now() < end; usleep(POLL_US)) {
    siginfo_t exit = {0};
    if (writer)
      waitid(P_PID, (id_t)writer->pid, &exit, WEXITED | WNOHANG | WNOWAIT);
    Text contents = {0};
    Error error;
    file_read(path, TEXT_FILE_LIMIT, &contents, &error);
    const char *found = strstr(text_string(&contents), marker);
    const char *rest = found ? formatted("%s", found + strlen(marker)) : NULL;
    text_free(&contents);
    if (rest)
      return rest;
    if (writer && exit.si_pid)
      give_up("the server exited: %s", contents_of(writer->err_path));
  }
  give_up("no \"%s\" came in %s: %s", marker, path, contents_of(path));
}

const char *shell_await_text(const char *path, const char *marker) {
  return await_text(path, marker, NULL);
}

int shell_await_port(Started server) {
  return (int)strtol(await_text(server.out_path, "connection on port ", &server), NULL, 10);
}

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

Finished shell_wait(Started started) {
  int status = 0;
  struct rusage usage;
  if (wait4(started.pid, &status, 0, &usage) < 0)
    give_up("cannot wait for process %d", started.pid);
  Finished finished = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                       .out = contents_of(started.out_path),
                       .err = contents_of(started.err_path),
                       .cpu_s = seconds(usage.ru_utime) + seconds(usage.ru_stime),
                       .peak_kb = usage.ru_maxrss};
  /* A sanitizer's exit status is 1, which a test of bad input would take for success. */
  if (strstr(finished.err, "Sanitizer:") || strstr(finished.err, "runtime error:"))
    give_up("%s", finished.err);
  return finished;
}

Finished shell_stop(Started started, int signal_number) {
  kill(started.pid, signal_number);
  return shell_wait(started);
}
