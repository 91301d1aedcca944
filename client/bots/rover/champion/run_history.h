/* The results of the runs so far, and the price of a death that follows from them. Only the best
 * three runs count, so the bot is bolder while it has runs to spare. It is more careful when speed
 * can gain nothing: the run cannot be among the best three, or cannot get home in time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/games/rover/score.h"

/* Start with {0}. */
typedef struct RunHistory {
  int runs_played, runs_lost;
  bool has_been_home;
  RoverBestRuns best;
} RunHistory;

void run_history_add(RunHistory *history, int64_t score, int64_t time_limit_ms);

/* The price of a death in seconds, in a run that cannot end before `earliest_ms`. */
double run_history_death_s(const RunHistory *history, double earliest_ms, int64_t time_limit_ms);

/* The share of that to pay for scattered craters that may be seen too late. It is small
 * while the trial has runs to spare, and rises with each one lost. */
double run_history_scatter_share(const RunHistory *history);
