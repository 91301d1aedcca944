/* Makes a plan as fast as its route allows, or moves it off obstacles that it clips, by
 * differential dynamic programming. It knows nothing of Martians or bounces. */
#pragma once

#include "client/bots/rover/champion/fleet.h"

/* Changes the moves from `first` on, in at most `rounds`, and follows the plan. The result may be
 * worse, so refine a copy. */
void refine_plan(Plan *plan, const Course *course, int first, int rounds);
