/* Improves a plan by trying small random changes, and keeping those that help. Unlike refine.h it
 * sees Martians and bounces. */
#pragma once

#include "client/bots/rover/champion/rollout.h"
#include "common/base/random.h"

/* Each round tries eight changes and keeps the best, if it helps. */
void polish_plan(Plan *plan, const Problem *problem, int rounds, Random *random);
