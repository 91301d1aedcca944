/* A local port that stands for a server, for bots that are started by hand. */
#pragma once

#include "server/net/relay.h"

/* Relays each connection of this user's until a signal comes. Failures are reported on stderr. */
bool relay_port_run(EventLoop *loop, const RelayRoute *route, int port, Error *error);
