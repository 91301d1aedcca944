/* How hard ladders from one word are: the mean number of words that could be played at each step,
 * along the shortest ladder that offers the fewest. */
#pragma once

#include "common/games/ladders/graph.h"

/* {0} is ready. */
typedef struct LadderGauge {
  const WordGraph *graph;
  WordFlood flood;
  int *sums; /* of choices, up to and including each word's own; 0 until it is needed */
  size_t capacity;
  int64_t work; /* words and edges read so far */
} LadderGauge;

/* Floods from `origin`, with word_flood()'s limits. */
void ladder_gauge_start(LadderGauge *gauge, const WordGraph *graph, int origin, int goal,
                        int step_limit);
/* `end` is a word that the flood reached, but not its origin. */
double ladder_gauge_choices(LadderGauge *gauge, int end);
void ladder_gauge_free(LadderGauge *gauge);
