/* The first guess at a plan: it follows a route, by aid alone. */
#pragma once

#include "client/bots/lander/cost.h"

/* To the point `aim` on `pad`, taking `leisure` times as long as a rough estimate. False if no
 * such plan stays clear of the ground. `costing` is room to work in. */
bool lander_seed(Costing *costing, Task *task, LanderPad pad, Vec aim, double leisure, Plan *plan);

/* The acceleration that a descent can count on for getting about, while holding the rocket up. */
double lander_spare_push(const Task *task);
