/* Times a bot's turns by the wall clock, against the limits of the arena that it was written for.
 */
#pragma once

#include "server/games/game.h"

enum { TURN_REMARK_SIZE = 256 };

/* Set `dialect`, and leave the rest zero. */
typedef struct TurnClock {
  const Dialect *dialect;
  int64_t turns, replies;
  uint64_t began_ns; /* the turn that is to be answered next */
  int64_t first_ms, slowest_later_ms, late_later_turns;
  bool stopped;
} TurnClock;

/* With the totals so far. A turn that comes before the last is answered begins with that answer. */
void turn_clock_update(TurnClock *clock, int64_t turns, int64_t replies, uint64_t now_ns);

/* The trial is over, and a turn that is still unanswered has taken until now. */
void turn_clock_stop(TurnClock *clock, uint64_t now_ns);

/* A clause on the limits that were broken, or an empty string. */
void turn_clock_report(const TurnClock *clock, char remark[TURN_REMARK_SIZE]);
