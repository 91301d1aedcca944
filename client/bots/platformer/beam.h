/* Finds the fastest route by a beam search of the real movement states, a frame at a time. It drops
 * states that were reached before, and those too far from the exit to beat the best route. If the
 * rest always fit its budget, the result is the fastest route there is.
 *
 * If not, it keeps those with the best estimates, spread over many tiles so that other ways stay
 * open, and the result is not proved. That happens with moving parts, where inertia meets double
 * and variable jumps, and with odd constants: speeds of 64 and 96 allow 8 places along a tile, but
 * 61 and 105 allow 256. */
#pragma once

#include "common/games/platformer/search_problem.h"
#include "common/games/platformer/state_table.h"

typedef struct BeamNode BeamNode;

typedef struct Layer {
  BeamNode *nodes;
  size_t count, capacity;
} Layer;

/* Which states are the most promising. */
typedef enum BeamOrder {
  BEAM_NEAREST_FIRST, /* by the distance estimate */
  BEAM_NEWEST_FIRST,  /* those that break new ground anywhere */
} BeamOrder;

/* Work is counted in frames of physics. */
typedef struct Beam {
  const SearchProblem *problem;
  BeamOrder order;
  int frame, frame_to_beat;
  int64_t work, work_limit;
  bool exact; /* no state that could matter has been dropped */

  Layer layer, next;
  uint32_t *links; /* for each node there has been, its parent's place here and its keys */
  size_t link_count, link_capacity;
  StateTable seen;
  HashMap seen_now;
  HashMap arrivals;   /* the frame in which each rough state was first ranked */
  int lattice_shift;  /* sideways positions differ by multiples of 1 << this */
  int carry;          /* the most that a platform adds to the sideways speed */
  int worst_slowness; /* the most ground that speeding up can cost */
  uint16_t *crowds;   /* nodes by tile and kind of flight, while they are ranked */
} Beam;

void platformer_beam_start(Beam *beam, const SearchProblem *problem, BeamOrder order,
                           int frame_to_beat, int64_t work_limit);
/* Goes on for about `work`. Fills `route` if it finds one that ends before `frame_to_beat`. */
SearchStatus platformer_beam_work(Beam *beam, int64_t work, Route *route);
void platformer_beam_free(Beam *beam);
