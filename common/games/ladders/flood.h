/* Breadth-first search of a linked WordGraph. */
#pragma once

#include "common/games/ladders/graph.h"

/* {0} is ready, and may be used again on any graph. */
typedef struct WordFlood {
  int *steps; /* for each word, from the origin; -1 where the flood has not come */
  int *order; /* the words reached, nearest first */
  int reached;

  /* The rest is private. */
  uint32_t *rings_seen;
  int expanded, capacity;
  struct WordFlood *from_goal;
} WordFlood;

/* Reaches every word within `step_limit` steps. */
void word_flood(WordFlood *flood, const WordGraph *graph, int origin, int step_limit);
/* Reaches every word of every shortest ladder to `goal`, if there is one, and few others. */
void word_flood_between(WordFlood *flood, const WordGraph *graph, int origin, int goal);
void word_flood_free(WordFlood *flood);
