/* Finds some route quickly: a greedy search of the real movement states, which puts off states
 * that resemble ones already tried. The server proves levels with it, and bots get going. */
#pragma once

#include "common/base/heap.h"
#include "common/games/platformer/search_problem.h"
#include "common/games/platformer/state_table.h"

typedef struct GreedyNode GreedyNode;

/* Work is counted in frames of physics. */
typedef struct GreedySearch {
  SearchProblem *problem;
  int64_t work, work_limit;
  GreedyNode *nodes;
  size_t node_count, node_capacity;
  Heap open;
  StateTable seen, crowds;
  int deepest_stage;
  int64_t deepest_work; /* when that stage was reached */
  bool awaits_order;    /* the problem is ordering its stops anew */
} GreedySearch;

/* `greedy` is zeroed or was used before, and the problem is prepared. It may reorder the problem's
 * stops. */
void platformer_greedy_start(GreedySearch *greedy, SearchProblem *problem, int64_t work_limit);
/* Goes on for about `work`. Fills `route` if it finds one. */
SearchStatus platformer_greedy_work(GreedySearch *greedy, int64_t work, Route *route);
void platformer_greedy_free(GreedySearch *greedy);
