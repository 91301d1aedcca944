/* Simulated comparisons, for the test of compare's error rate and its benchmark. */
#pragma once

#include "common/base/random.h"
#include "server/results/sequential.h"

#include <math.h>

static const char *const score_kinds[] = {"normal",       "win or loss", "win, draw or loss",
                                          "rare crashes", "heavy tail",  "maps of all sizes"};

static inline double simulated_score(Random *random, int kind, double map) {
  double normal = random_normal(random);
  double chance = random_uniform(random, 0, 1);
  double scores[] = {100 + normal,      chance < 0.5,
                     floor(3 * chance), 100 + normal + 1000 * (chance < 0.03),
                     exp(2 * normal),   exp(6 * map) * (10 + normal)};
  return scores[kind];
}

/* Plays as `compare` does. The candidate's scores are lower by `lead`. */
static inline Verdict simulated_verdict(Random *random, int kind, double lead, Sequential *test) {
  for (;;) {
    double map = random_uniform(random, 0, 1);
    double baseline = simulated_score(random, kind, map);
    sequential_add(test, baseline, simulated_score(random, kind, map) - lead);
    Verdict verdict = sequential_finding(test).verdict;
    if (verdict != VERDICT_UNCLEAR || test->pairs == test->budget)
      return verdict;
  }
}
