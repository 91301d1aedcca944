/* Finds the fastest route: a breadth-first search of the real movement states, a frame at a time.
 * States that cannot beat the route to be beaten are dropped. If the rest are more than the work
 * allows, the most promising go on; while that never happens, the result is exact. */
#pragma once

#include "common/games/platformer/search_problem.h"
#include "common/games/platformer/state_table.h"

typedef struct Runner Runner;

typedef struct Field {
  Runner *runners;
  size_t count, capacity;
} Field;

/* Which states are the most promising. */
typedef enum SweepOrder {
  SWEEP_NEAREST_FIRST, /* by the guide */
  SWEEP_NEWEST_FIRST,  /* those that break new ground anywhere: finds what the guide rules out */
} SweepOrder;

/* Work is counted in frames of physics. */
typedef struct Sweep {
  const SearchProblem *problem;
  SweepOrder order;
  int frame, frame_to_beat;
  int64_t work, work_limit;
  bool exact; /* no state that could matter has been dropped */

  Field field, next;
  uint32_t *trail; /* for each runner there has been, its parent's place here and its keys */
  size_t trail_count, trail_capacity;
  StateTable seen;
  HashMap seen_now;
  HashMap arrivals;   /* the frame in which each rough state was first ranked */
  int lattice_shift;  /* sideways positions differ by multiples of 1 << this */
  int carry;          /* the most that a platform adds to the sideways speed */
  int worst_slowness; /* the most ground that speeding up can cost */
  uint16_t *crowds;   /* runners by tile and kind of flight, while they are ranked */
} Sweep;

void platformer_sweep_start(Sweep *sweep, const SearchProblem *problem, SweepOrder order,
                            int frame_to_beat, int64_t work_limit);
/* Goes on for about `work`. Fills `route` if it finds one that ends before `frame_to_beat`. */
SearchStatus platformer_sweep_work(Sweep *sweep, int64_t work, Route *route);
void platformer_sweep_free(Sweep *sweep);
