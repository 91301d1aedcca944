/* Scores of runs and trials. Lower is better. */
#pragma once

#include "common/games/rover/messages.h"

/* Of a run that ends at `time_ms` with S, C or K, or with only an E. */
int64_t rover_run_score(int64_t time_limit_ms, RoverMessageKind ending, int64_t time_ms);

enum { ROVER_COUNTED_RUNS = 3 };

/* A trial's score is the sum of its lowest run scores. {0} holds none. */
typedef struct RoverBestRuns {
  double lowest[ROVER_COUNTED_RUNS];
  int count;
} RoverBestRuns;

/* A score of NAN makes the total NAN. */
void rover_best_runs_add(RoverBestRuns *best, double score);
double rover_best_runs_total(const RoverBestRuns *best);
