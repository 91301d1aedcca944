/* What is left of a run, as a search problem: states, the keys worth trying, and estimates. */
#pragma once

#include "common/base/hash_map.h"
#include "common/games/platformer/distance_map.h"
#include "common/games/platformer/route.h"
#include "common/games/platformer/tour.h"

typedef struct SearchState {
  Body body;
  int stage; /* how many coins of the problem's order have been touched */
} SearchState;

/* What is being worked out before a problem can be searched. */
typedef enum Preparation { PREPARING_DISTANCES, PREPARING_ORDER, PREPARED } Preparation;

typedef struct SearchProblem {
  const Level *level; /* must not change while the problem is used */
  Terrain terrain;
  SearchState start;
  int start_frame;
  bool timed; /* something moves, so a state is not the same at another frame */
  /* Set by the caller while the top speed is a guess. A falling body then does not lean on it, as
   * going faster than planned could not be put right before the landing. */
  bool wary;

  /* The stops are the coins still to be collected; the last stage leads to the goal. */
  int stop_count;
  int stop_coins[LEVEL_COIN_LIMIT];
  int *costs;                       /* between stops, as for platformer_tour_start() */
  int order[LEVEL_COIN_LIMIT + 1];  /* the stop of each stage */
  int beyond[LEVEL_COIN_LIMIT + 1]; /* for each stage, the distance that the later ones add */
  int meeting_frame;                /* when the last distance map expects the target at its spot */

  /* For each of the level's coins, and last for the goal; NULL until it is needed. */
  DistanceMap *distance_maps[LEVEL_COIN_LIMIT + 1];
  Preparation preparation;
  int measured_stops; /* those with a distance map, and with the costs of getting to them */
  int meeting_tries;
  Flood flood;
  int flooded; /* the distance map that `flood` is making */
  TourSearch tour;
  int next_order[LEVEL_COIN_LIMIT];
  bool reordered;
} SearchProblem;

/* `problem` is zeroed, or was used before on this level: it then keeps the distance maps that still
 * hold, which are most of the work. */
void platformer_problem_start(SearchProblem *problem, const Level *level, const Attempt *from);

/* Goes on for about `work`, in frames of physics. True once the problem may be searched. */
bool platformer_problem_prepare(SearchProblem *problem, int64_t work);

void platformer_problem_free(SearchProblem *problem);

/* Has the stops ordered anew, knowing that `stage` could not be finished. The problem must then be
 * prepared again, after which `reordered` says whether that changed anything. */
void platformer_problem_reorder(SearchProblem *problem, int stage);

enum { SEARCH_MOVE_LIMIT = 20 };

/* Fills `moves` with keys that between them reach every state worth reaching, and counts them. */
int platformer_problem_moves(const SearchProblem *problem, const Body *body,
                             Keys moves[SEARCH_MOVE_LIMIT]);

typedef enum SearchStep { SEARCH_LOST, SEARCH_GOES_ON, SEARCH_WON } SearchStep;

static inline SearchStep problem_step(const SearchProblem *problem, SearchState *state, Keys keys,
                                      int frame) {
  const Level *level = problem->level;
  if (platformer_step(level, &state->body, keys, frame) != FATE_ALIVE)
    return SEARCH_LOST;
  for (; state->stage < problem->stop_count; state->stage++)
    if (!touches_coin(level, &state->body, problem->stop_coins[problem->order[state->stage]]))
      return SEARCH_GOES_ON;
  return touches_goal(level, &state->body, frame + 1) ? SEARCH_WON : SEARCH_GOES_ON;
}

/* The same for states with the same future. Without inertia a body's sideways speed has none. */
static inline uint64_t state_code(const SearchProblem *problem, const SearchState *state) {
  Body body = state->body;
  if (!problem->level->movement.acceleration)
    body.vx = 0;
  return body_code(&body) ^ hash_map_salt((uint64_t)state->stage) << 19;
}

/* Whether it matters when the body is here, and not only how soon. */
static inline bool problem_timing_matters(const SearchProblem *problem, const Body *body) {
  return problem->timed && (problem->level->goal == GOAL_CATCH ||
                            platformer_terrain_is_busy(&problem->terrain, body));
}

/* A guess at the time still needed, in DISTANCE_PER_FRAME parts of a frame. */
int platformer_problem_estimate(const SearchProblem *problem, const SearchState *state, int frame);

typedef enum SearchStatus { SEARCH_WORKING, SEARCH_FOUND, SEARCH_FAILED } SearchStatus;
