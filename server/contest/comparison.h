/* What `compare` has found so far, and how it is shown. */
#pragma once

#include "common/base/text.h"
#include "server/results/sequential.h"

enum { BASELINE, CANDIDATE, SIDES };

/* One bot's part of a pair: its trial, or with two seats its trial in each. */
typedef struct Side {
  double score, cpu_s;
  int64_t runs, successes, trials, faults;
} Side;

typedef struct Regression {
  char *map;
  uint64_t seed;
  double scores[SIDES];
  char *command; /* that shows it */
} Regression;

typedef struct Comparison {
  const char *labels[SIDES];
  Sequential test;
  Side totals[SIDES];
  int64_t delayed;   /* pairs in which the server kept falling behind */
  Regression *worst; /* the worst first */
  size_t worst_count, worst_limit;
} Comparison;

/* Set `labels`, `test` and `worst_limit` first. It takes over the regression's strings, which it
 * keeps if the pair is among the worst. */
void comparison_add(Comparison *comparison, const Side *sides, Regression pair);

void comparison_add_text(Text *out, const Comparison *comparison);
/* One line. */
void comparison_add_json(Text *out, const Comparison *comparison);

/* Whether each of that bot's trials ended in a fault, before any run had succeeded. */
bool comparison_never_played(const Comparison *comparison, int side);

void comparison_free(Comparison *comparison);
