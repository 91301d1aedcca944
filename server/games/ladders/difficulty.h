/* How hard ladders from one word are: the mean number of words that could be played at each step,
 * along the shortest ladder that offers the fewest. */
#pragma once

#include "common/games/ladders/flood.h"

/* {0} is ready. */
typedef struct LadderDifficulty {
  WordFlood flood;
  int *sums; /* of the choices on the way to each word */
  size_t capacity;
} LadderDifficulty;

/* Measures the ladders of `difficulty->flood`, which has just been made. Gives how many edges it
 * read.
 */
int64_t ladder_difficulty_measure(LadderDifficulty *difficulty, const WordGraph *graph);

/* `end` is a word that the flood reached, but not its origin. */
static inline double ladder_difficulty_choices(const LadderDifficulty *difficulty, int end) {
  return (double)difficulty->sums[end] / difficulty->flood.steps[end];
}

void ladder_difficulty_free(LadderDifficulty *difficulty);
