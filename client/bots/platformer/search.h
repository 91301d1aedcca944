/* The champion's search from one state: a scout for some route, then ever wider sweeps for a
 * faster one. It works in slices, so that the bot keeps up with its telemetry. */
#pragma once

#include "client/bots/platformer/sweep.h"
#include "common/games/platformer/scout.h"

typedef enum SearchPhase {
  PHASE_IDLE,
  PHASE_SCOUT,
  PHASE_NARROW,
  PHASE_WIDE,
  PHASE_BOLD
} SearchPhase;

/* {0} at first. */
typedef struct Search {
  SearchPhase phase, last_phase;
  bool hasty;        /* set by the caller: the scout gives up soon */
  bool wary;         /* set by the caller, for the problem */
  Route best;        /* empty until there is one */
  bool exact;        /* no route is faster than `best` */
  bool gave_up;      /* the scout ran out of work, not of states */
  bool swept_warily; /* a wide sweep was finished while `wary`, in this search or an earlier one */
  bool is_preparing; /* the problem, before the first phase */
  SearchProblem problem;
  Scout scout;
  Sweep sweep;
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

/* Gives up, and keeps only `best` and the problem's guides. */
void platformer_search_stop(Search *search);
void platformer_search_free(Search *search);
