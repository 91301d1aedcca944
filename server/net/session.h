/* Drives one trial over its connections, by the wall clock or in lockstep. */
#pragma once

#include "server/net/allowance.h"
#include "server/net/connection.h"
#include "server/referee/trial.h"

enum { DEFAULT_THINK_MS = 10000, BACKLOG_LIMIT = 1 << 20 };

typedef struct Pace {
  double speed;         /* outside lockstep: simulated seconds in a second */
  double think_s;       /* in lockstep; 0 leaves it to the map */
  double total_think_s; /* for all of a metered bot's replies together; 0 for no limit */
  bool no_deadlines;    /* wait for a reply for ever */
  /* Outside lockstep the clock stands still until such a seat has ended its reply with `ok;`. */
  bool waits_for[SEAT_LIMIT];
} Pace;

typedef struct Session Session;

/* The trial has ended, and the session must not be used again. `worst_delay_ms` is the most that
 * the server was behind the wall clock. Each seat's connection is finished afterwards, unless the
 * callback takes it and leaves NULL in its place. */
typedef void SessionCallback(void *context, Trial *trial, Connection **connections,
                             int64_t worst_delay_ms);

/* Starts the trial, which stays the caller's, and takes over one connection for each seat. The
 * callback never runs before this returns. */
Session *session_start(EventLoop *loop, Trial *trial, Connection *const *connections, Pace pace,
                       SessionCallback *callback, void *context);

typedef Activity ActivityMeter(void *context, int seat);

/* For bots on this machine: in lockstep, holds them to their CPU time in place of the wall clock.
 * `meter` gets the callback's context. */
void session_meter_bots(Session *session, ActivityMeter *meter);

/* Closes the connections and frees the session, without the callback. */
void session_abort(Session *session);
