/* Finds the racing line on a plan's route. Differential dynamic programming moves all turns and
 * braking points at once, until the plan brushes the obstacles. It also mends a plan that has
 * drifted into one. It knows nothing of Martians or bounces. */
#pragma once

#include "client/bots/rover/champion/rollout.h"

/* Changes the moves from `first` on, in at most `rounds`, and follows the plan. The result may be
 * worse, so refine a copy. */
void refine_plan(Plan *plan, const Problem *problem, int first, int rounds);
