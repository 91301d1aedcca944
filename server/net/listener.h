/* Accepts connections on a port. */
#pragma once

#include "common/base/error.h"
#include "server/net/connection.h"

typedef struct Listener Listener;

/* Takes over the connection. */
typedef void ListenerCallback(void *context, Connection *connection);

/* `address` is numeric or a host name; NULL means loopback, IPv4 and IPv6. Port 0 picks a free
 * one. NULL on failure. */
Listener *listener_open(EventLoop *loop, const char *address, int port, ListenerCallback *callback,
                        void *context, Error *error);

/* For a loopback port that lends this user's rights: other users are then turned away, with a note
 * on stderr. */
void listener_refuse_other_users(Listener *listener);

int listener_port(const Listener *listener);

/* Takes NULL too. */
void listener_close(Listener *listener);
