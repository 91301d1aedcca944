/* What a run is worth: only the best three count, and timing out costs less than dying. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/games/rover/score.h"

/* Start with {0}. */
typedef struct Stakes {
  int runs_played, runs_lost;
  bool has_been_home;
  RoverBestRuns best;
} Stakes;

void stakes_end_run(Stakes *stakes, int64_t score, int64_t time_limit_ms);

/* How many seconds of detour a sure death is worth, in a run that cannot end before `earliest_ms`.
 */
double stakes_death_s(const Stakes *stakes, double earliest_ms, int64_t time_limit_ms);

/* The share of that to pay for scattered craters that may be seen too late. It is small
 * while the trial has runs to spare, and rises with each one lost. */
double stakes_scatter_share(const Stakes *stakes);
