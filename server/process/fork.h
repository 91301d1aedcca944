/* Child processes that stay a copy of this program. */
#pragma once

#include "server/net/connection.h"

/* As fork(), with a local stream between the two: the parent gets `*to_child`, and the child
 * `*to_parent`. The child starts with every signal blocked, so it never runs the parent's handlers.
 */
pid_t fork_connected(EventLoop *loop, Connection **to_child, int *to_parent);

/* Gives the status, as from wait(). */
int fork_await_exit(pid_t child);
