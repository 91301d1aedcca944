#include "server/net/turn_clock.h"

#include "server/net/event_loop.h"

#include <inttypes.h>
#include <stdio.h>

static void end_turn(TurnClock *clock, uint64_t now_ns) {
  int64_t took_ms = (int64_t)((now_ns - clock->began_ns) / NS_PER_MS);
  if (!clock->replies) {
    clock->first_ms = took_ms;
  } else if (took_ms > clock->dialect->turn_ms) {
    clock->late_later_turns++;
    clock->slowest_later_ms = took_ms > clock->slowest_later_ms ? took_ms : clock->slowest_later_ms;
  }
}

void turn_clock_update(TurnClock *clock, int64_t turns, int64_t replies, uint64_t now_ns) {
  bool was_waiting = clock->turns > clock->replies;
  if (was_waiting && replies > clock->replies)
    end_turn(clock, now_ns);
  if (!was_waiting || replies > clock->replies)
    clock->began_ns = now_ns;
  clock->turns = turns;
  clock->replies = replies;
}

void turn_clock_stop(TurnClock *clock, uint64_t now_ns) {
  clock->stopped = true;
  if (clock->turns > clock->replies)
    end_turn(clock, now_ns);
}

void turn_clock_report(const TurnClock *clock, char remark[TURN_REMARK_SIZE]) {
  const Dialect *dialect = clock->dialect;
  Text faults = {0};
  if (clock->stopped && clock->turns && !clock->replies)
    text_add(&faults, "it wrote no whole line on stdout");
  else if (clock->first_ms > dialect->first_turn_ms)
    text_format(&faults, "its first turn took %" PRId64 " ms, with a limit of %" PRId64 " ms",
                clock->first_ms, dialect->first_turn_ms);
  if (clock->late_later_turns)
    text_format(&faults,
                "%s%" PRId64 " of its later turns took more than %" PRId64
                " ms, and the slowest %" PRId64 " ms",
                faults.length ? "; " : "", clock->late_later_turns, dialect->turn_ms,
                clock->slowest_later_ms);
  remark[0] = '\0';
  if (faults.length)
    snprintf(remark, TURN_REMARK_SIZE, "on %s it would have run out of time: %s", dialect->name,
             faults.data);
  text_free(&faults);
}
