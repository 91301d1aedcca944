/* Improves a plan by small random changes: this is what finds the last milliseconds. */
#pragma once

#include "client/bots/rover/champion/fleet.h"
#include "common/base/random.h"

/* Each round tries eight changes and keeps the best, if it helps. */
void polish_plan(Plan *plan, const Course *course, int rounds, Random *random);
