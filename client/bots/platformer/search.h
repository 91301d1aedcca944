/* The champion's search from one state, in these phases:
 *
 *   Greedy     follows the distance estimates to some route, and puts off states like those tried
 *   Untimed    if that gave up, does it again but never comes back to a state at a later time.
 *              Near moving parts such states are endless, and can keep it from a detour
 *   Narrow     a small beam search, which is quick enough to improve the rest of this run.
 *              It also looks for a first route where the greedy one would take too long
 *   Wide       a large one, for the next run. It does less while the top speed is a guess
 *   Novelty    one that prefers new ground, and so finds jumps that the estimates rule out. It
 *              runs only where nothing moves and no coin is left
 *
 * It works in short slices between messages. Effort is counted in frames of physics and never by
 * the clock, so lockstep results repeat. The budgets are at the top of search.c. */
#pragma once

#include "client/bots/platformer/beam.h"
#include "common/games/platformer/greedy_search.h"

typedef enum SearchPhase {
  PHASE_IDLE,
  PHASE_GREEDY,
  PHASE_UNTIMED,
  PHASE_NARROW,
  PHASE_WIDE,
  PHASE_NOVELTY
} SearchPhase;

/* {0} at first. */
typedef struct Search {
  SearchPhase phase, last_phase;
  bool hasty;              /* set by the caller: the greedy search gives up soon */
  bool wary;               /* set by the caller, for the problem */
  Route best;              /* empty until there is one */
  bool exact;              /* no route is faster than `best` */
  bool gave_up;            /* the greedy search ran out of work, not of states */
  bool finished_wary_beam; /* a wide one, in this search or an earlier one */
  bool is_preparing;       /* the problem, before the first phase */
  SearchProblem problem;
  GreedySearch greedy;
  Beam beam;
  Route found;
} Search;

/* `known` is a route to be beaten; it counts only if it wins from `from`. */
void platformer_search_start(Search *search, const Level *level, const Attempt *from,
                             const Route *known, SearchPhase first, SearchPhase last);

/* Takes `route` as the best if it wins from `from`, and sooner. */
void platformer_search_offer(Search *search, const Level *level, const Attempt *from,
                             const Route *route);

/* Works for a few milliseconds. The phase is PHASE_IDLE once all is done. */
void platformer_search_slice(Search *search);

void platformer_search_free(Search *search);
