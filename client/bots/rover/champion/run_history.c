#include "client/bots/rover/champion/run_history.h"

static const double DEATH_S = 40;
/* Where speed can gain nothing, there is no reason to take its risks. */
static const double POINTLESS_DEATH_S = 120;
/* Care takes time, so a run that needs more than this share of the limit goes on as usual. */
static const double LEISURELY_SHARE = 0.7;
enum { SPARE_RUNS = 2 };
static const double SCATTER_SHARES[SPARE_RUNS + 1] = {0.15, 0.4, 1};

void run_history_add(RunHistory *history, int64_t score, int64_t time_limit_ms) {
  rover_best_runs_add(&history->best, (double)score);
  history->runs_played += history->runs_played < INT32_MAX;
  history->runs_lost += score > time_limit_ms && history->runs_lost < SPARE_RUNS;
  history->has_been_home |= score <= time_limit_ms;
}

double run_history_death_s(const RunHistory *history, double earliest_ms, int64_t time_limit_ms) {
  bool outdone = history->best.count == ROVER_COUNTED_RUNS &&
                 earliest_ms > history->best.lowest[ROVER_COUNTED_RUNS - 1] &&
                 earliest_ms < LEISURELY_SHARE * (double)time_limit_ms;
  bool hopeless = earliest_ms > (double)time_limit_ms;
  return outdone || hopeless ? POINTLESS_DEATH_S : DEATH_S;
}

double run_history_scatter_share(const RunHistory *history) {
  return SCATTER_SHARES[history->runs_lost];
}
