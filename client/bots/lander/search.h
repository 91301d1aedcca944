/* Plans a descent from nothing: to each likely pad, keeping the best. */
#pragma once

#include "client/bots/lander/solver.h"

/* Solves down to `softness`, and gives the plan's verdict: infinite if there is no plan. */
double lander_search(Solver *solver, Task *task, double softness, Plan *best);
