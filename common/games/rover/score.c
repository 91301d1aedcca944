#include "common/games/rover/score.h"

enum { CRATER_PENALTY = 1000, MARTIAN_PENALTY = 600, TIMEOUT_PENALTY = 100 };

int64_t rover_run_score(int64_t time_limit_ms, RoverMessageKind ending, int64_t time_ms) {
  if (ending == ROVER_ARRIVED)
    return time_ms;
  int penalty = ending == ROVER_FELL     ? CRATER_PENALTY
                : ending == ROVER_KILLED ? MARTIAN_PENALTY
                                         : TIMEOUT_PENALTY;
  return 2 * time_limit_ms - time_ms + penalty;
}

void rover_best_runs_add(RoverBestRuns *best, double score) {
  for (int i = 0; i < best->count; i++) {
    if (score < best->lowest[i] || isnan(score)) {
      double displaced = best->lowest[i];
      best->lowest[i] = score;
      score = displaced;
    }
  }
  if (best->count < ROVER_COUNTED_RUNS)
    best->lowest[best->count++] = score;
}

double rover_best_runs_total(const RoverBestRuns *best) {
  double total = 0;
  for (int i = 0; i < best->count; i++)
    total += best->lowest[i];
  return total;
}
