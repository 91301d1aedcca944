/* What `compare` has found so far, and how it is shown. */
#pragma once

#include "server/results/causes.h"
#include "server/results/sequential.h"

enum { BASELINE, CANDIDATE, SIDES };

/* One bot's part of a pair: its trial, or with two seats its trial in each. */
typedef struct Side {
  double score, cpu_s;
  double worst_score; /* had each run ended in a fault */
  int64_t runs, successes, trials, faults;
  int64_t wins, draws, losses; /* in two-seat trials */
  Causes failures;
} Side;

/* A pair that one bot lost. */
typedef struct Regression {
  char *map;
  uint64_t seed;
  double scores[SIDES];
  char *failures; /* the loser's: "2 crater, 1 timeout" */
  char *command;  /* that shows it */
} Regression;

typedef struct Comparison {
  const char *labels[SIDES];
  Sequential test;
  Sequential shares; /* of the two-seat games that the candidate won, in each such pair */
  Side totals[SIDES];
  int64_t delayed;          /* pairs in which the server kept falling behind */
  Regression *worst[SIDES]; /* each bot's heaviest defeats, the worst first */
  size_t worst_count[SIDES], worst_limit;
} Comparison;

/* Set `labels`, `test` and `worst_limit` first. It takes over the sides' failures, and the pair's
 * map and command, which it keeps if the pair is among the worst. */
void comparison_add(Comparison *comparison, Side *sides, Regression pair);

void comparison_add_text(Text *out, const Comparison *comparison);
/* One line. */
void comparison_add_json(Text *out, const Comparison *comparison);

/* Whether each of that bot's trials ended in a fault, before any run had succeeded. */
bool comparison_never_played(const Comparison *comparison, int side);

void comparison_free(Comparison *comparison);
