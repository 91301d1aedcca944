/* Exit statuses as sh gives them. */
#pragma once

#include <sys/wait.h>

enum { SHELL_CANNOT_RUN = 127, SHELL_SIGNAL_BASE = 128 /* plus the signal that killed it */ };

static inline int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? SHELL_SIGNAL_BASE + WTERMSIG(wait_status)
                                  : WEXITSTATUS(wait_status);
}
