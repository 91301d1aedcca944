/* How hard ladders from one word are: the mean number of words that could be played at each step,
 * along the shortest ladder that offers the fewest. */
#pragma once

#include "common/games/ladders/flood.h"

/* {0} is ready. */
typedef struct LadderGauge {
  WordFlood flood;
  int *sums; /* of the choices on the way to each word */
  size_t capacity;
} LadderGauge;

/* Measures the ladders of `gauge->flood`, which has just been made. Gives how many edges it read.
 */
int64_t ladder_gauge_measure(LadderGauge *gauge, const WordGraph *graph);

/* `end` is a word that the flood reached, but not its origin. */
static inline double ladder_gauge_choices(const LadderGauge *gauge, int end) {
  return (double)gauge->sums[end] / gauge->flood.steps[end];
}

void ladder_gauge_free(LadderGauge *gauge);
