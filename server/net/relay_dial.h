/* The relay's way to its server. */
#pragma once

#include "common/base/error.h"
#include "server/net/connection.h"

typedef struct RelayTarget {
  const char *host; /* or the path of a Unix socket */
  const char *port; /* NULL for a Unix socket */
} RelayTarget;

/* Blocks until it is connected, for up to 10 s an address. NULL on failure. */
Connection *relay_dial(EventLoop *loop, RelayTarget target, Error *error);
