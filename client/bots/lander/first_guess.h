/* The first guess at a plan: it follows a route, by virtual force alone. */
#pragma once

#include "client/bots/lander/cost.h"

/* To the point `aim` on `pad`, taking `slowness` times as long as a rough estimate. False if no
 * such plan stays clear of the ground. `costing` is room to work in. */
bool lander_first_guess(Costing *costing, Task *task, LanderPad pad, Vec aim, double slowness,
                        Plan *plan);

/* The acceleration that a descent can count on for getting about, while holding the rocket up. */
double lander_spare_push(const Task *task);
