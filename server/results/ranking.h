/* Ranks a field, and says how far chance could move each rank. */
#pragma once

#include "server/results/standings.h"

/* Samples beyond this many are pooled, so that the cost does not grow with them. */
enum { SAMPLE_LIMIT = 64 };

/* Scores are summed in thousandths, which is exact in any order. */
enum { SCORE_UNITS = 1000 };

typedef struct Contender {
  Standing *standing;
  double samples[SAMPLE_LIMIT]; /* its scores on what all contenders played, in SCORE_UNITS */
} Contender;

/* Sorts the field, best first, and sets each one's score, gap, margin and ranks. */
void ranking_settle(Contender *field, size_t count, int64_t samples);
