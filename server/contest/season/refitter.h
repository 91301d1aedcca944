/* Keeps a leaderboard's ratings fresh. It fits them in another thread, and rests in between, so
 * that even a large field costs little of the machine. */
#pragma once

#include "server/net/event_loop.h"
#include "server/results/leaderboard.h"

/* Set the first four, and zero the rest. */
typedef struct Refitter {
  EventLoop *loop;
  Leaderboard *board;
  void (*on_fitted)(void *context);
  void *context;
  LeaderboardFit *fit; /* under way */
  bool stale;
  uint64_t started_ns, rested_ns;
  Alarm alarm;
  uv_work_t work;
} Refitter;

/* The board's games or field have changed. */
void refitter_request(Refitter *refitter);

static inline bool refitter_is_idle(const Refitter *refitter) {
  return !refitter->fit && !refitter->stale;
}

/* Runs the loop until a fit that is under way has ended. */
void refitter_close(Refitter *refitter);
