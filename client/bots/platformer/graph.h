/* The upper layer of `grid`: a graph that is searched backwards from the goal. Its places are the
 * body's tile-aligned positions on floors and ladders, joined by walks, climbs, falls, rides and
 * jumps. A jump needs two clear boxes, one up to its apex and one down from it. */
#pragma once

#include "common/base/hash_map.h"
#include "common/base/heap.h"
#include "common/games/platformer/motion.h"

typedef enum EdgeKind {
  EDGE_NONE,
  EDGE_WALK,
  EDGE_CLIMB,
  EDGE_FALL,
  EDGE_JUMP,
  EDGE_RIDE
} EdgeKind;

/* Places are in tiles. `to` and `apex_column` may lie beyond the edge of a level that wraps. */
typedef struct Edge {
  EdgeKind kind;
  Spot from, to;
  int apex_column;     /* where the rising box ends and the falling one starts */
  int cost;            /* of the whole way from `from` to the goal */
  bool ends_in_flight; /* `to` is the goal, and has no footing */
} Edge;

typedef struct PlanGraph {
  const Level *level;
  uint8_t *places; /* what each place is like */
  Edge *edges;     /* from each place */
  HashMap failed;  /* edges that the controller could not take */
  Heap open;
} PlanGraph;

static inline Spot nearest_place(const Body *body) {
  return (Spot){(body->x + TILE / 2 - 1) / TILE, (body->y + TILE / 2) / TILE};
}

void platformer_graph_init(PlanGraph *graph, const Level *level);
void platformer_graph_free(PlanGraph *graph);

/* Starts a search from the goal: the tile at `spot`, or an exit if that is NULL. */
void platformer_graph_aim(PlanGraph *graph, const Spot *spot);

/* The edge on from a place in tiles; its kind is EDGE_NONE at the goal or with no way there.
 * The search goes only as far as this needs, and is taken up again for a farther place. */
Edge platformer_graph_edge(PlanGraph *graph, Spot place);

/* Leaves the edge out of later searches. */
void platformer_graph_forbid(PlanGraph *graph, Edge edge);
