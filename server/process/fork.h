#pragma once

#include <signal.h>
#include <unistd.h>

/* As fork(), but the child starts with every signal blocked, so it never runs the parent's
 * handlers. */
static inline pid_t fork_with_signals_blocked(void) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  pid_t pid = fork();
  if (pid)
    sigprocmask(SIG_SETMASK, &before, NULL);
  return pid;
}
