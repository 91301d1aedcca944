#include "client/bots/rover/champion/stakes.h"

static const double DEATH_S = 40;
/* Where speed can gain nothing, there is no reason to take its risks. */
static const double POINTLESS_DEATH_S = 120;
/* Care takes time, so a run that needs more than this share of the limit goes on as usual. */
static const double LEISURELY_SHARE = 0.7;
enum { SPARE_RUNS = 2 };
static const double SCATTER_SHARES[SPARE_RUNS + 1] = {0.15, 0.4, 1};

void stakes_end_run(Stakes *stakes, int64_t score, int64_t time_limit_ms) {
  rover_best_runs_add(&stakes->best, (double)score);
  stakes->runs_played += stakes->runs_played < INT32_MAX;
  stakes->runs_lost += score > time_limit_ms && stakes->runs_lost < SPARE_RUNS;
  stakes->has_been_home |= score <= time_limit_ms;
}

double stakes_death_s(const Stakes *stakes, double earliest_ms, int64_t time_limit_ms) {
  bool outdone = stakes->best.count == ROVER_COUNTED_RUNS &&
                 earliest_ms > stakes->best.lowest[ROVER_COUNTED_RUNS - 1] &&
                 earliest_ms < LEISURELY_SHARE * (double)time_limit_ms;
  bool hopeless = earliest_ms > (double)time_limit_ms;
  return outdone || hopeless ? POINTLESS_DEATH_S : DEATH_S;
}

double stakes_scatter_share(const Stakes *stakes) {
  return SCATTER_SHARES[stakes->runs_lost];
}
