/* A byte stream to one peer: TCP, or a local socket, pipe or terminal. No call here runs a handler
 * before it returns, and none runs after connection_close() or connection_finish(). */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"
#include "server/net/event_loop.h"

typedef struct Connection Connection;

typedef struct ConnectionHandlers {
  void (*on_bytes)(void *context, Span bytes);
  void (*on_end)(void *context);     /* the peer will send no more, or has gone */
  void (*on_drained)(void *context); /* a backlog has all gone out; optional */
} ConnectionHandlers;

/* These give NULL on failure. connection_adopt() takes over the descriptor either way. */
Connection *connection_accept(uv_stream_t *tcp_listener);
Connection *connection_adopt(EventLoop *loop, int fd);
/* Reads, unchanged, what is written to a new pseudo-terminal. The caller closes `*other_end`, which
 * stays 0 unless it was opened. */
Connection *connection_open_terminal(EventLoop *loop, int *other_end);
/* For a local socket over which other connections are passed. */
Connection *connection_adopt_carrier(EventLoop *loop, int fd);

/* Two ends of a new local stream. */
bool connection_pair(EventLoop *loop, Connection *ends[2]);

/* Writes at least one byte, and with it hands `passed` over to the other process. What that held is
 * not passed. */
void connection_pass(Connection *carrier, Span bytes, Connection *passed);
/* The next one that came with the bytes read so far, or NULL. */
Connection *connection_take_passed(Connection *carrier);

/* While a connection has no handlers, as at first, it holds what it reads (up to one buffer)
 * here, for whoever attends to it next to take. */
Text *connection_held(Connection *connection);
bool connection_has_ended(const Connection *connection);

/* Whether the peer will send no more. This asks the socket too, which the loop may not have read
 * yet. */
bool connection_peer_has_closed(const Connection *connection);
/* The same, and nothing that it sent is left to take. */
bool connection_is_abandoned(Connection *connection);

/* For TCP on loopback: fails unless the peer is a process of this user. */
bool connection_check_user(const Connection *connection, Error *error);

/* `handlers` is a constant, or NULL. */
void connection_attend(Connection *connection, const ConnectionHandlers *handlers, void *context);

/* Marks the peer as a person, whom no thinking limit binds. */
void connection_waive_deadlines(Connection *connection);
bool connection_has_deadlines(const Connection *connection);

/* For a bot that may still be starting: its first reply gets this much more time. */
void connection_allow_start(Connection *connection, double seconds);
double connection_start_allowance_s(const Connection *connection);

/* Marks the peer as a bot on stdout, with what its lines hold, for advice. Otherwise NULL. */
void connection_expect_lines(Connection *connection, const char *reply);
const char *connection_expected_line(const Connection *connection);

/* For back-pressure. */
void connection_pause(Connection *connection, bool paused);

/* Copies what cannot go out at once into the backlog. A failure shows as the end of input. */
void connection_write(Connection *connection, Span bytes);
size_t connection_backlog(const Connection *connection);

/* Closes the sending side once the backlog is out; reading goes on. */
void connection_shut_down(Connection *connection);

/* Shuts down, discards input until the peer closes or 2 s pass, then frees the connection. */
void connection_finish(Connection *connection);

/* Frees it now. */
void connection_close(Connection *connection);
