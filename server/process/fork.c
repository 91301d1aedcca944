#include "server/process/fork.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t fork_connected(EventLoop *loop, Connection **to_child, int *to_parent) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return -1;
  *to_child = connection_adopt(loop, ends[0]);
  *to_parent = ends[1];
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  pid_t pid = *to_child ? fork() : -1;
  if (!pid)
    return 0;
  int cause = errno;
  sigprocmask(SIG_SETMASK, &before, NULL);
  close(ends[1]);
  if (pid < 0 && *to_child)
    connection_close(*to_child);
  errno = cause;
  return pid;
}

int fork_await_exit(pid_t child) {
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    ;
  return status;
}
