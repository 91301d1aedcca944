/* Plans a descent from nothing: to each of the likeliest pads, keeping the best. From orbit, a pad
 * counts both on this lap and on the next. If the best plan still needs virtual force, slower and
 * quicker first guesses are tried. */
#pragma once

#include "client/bots/lander/solver.h"

/* Solves down to `softness`, and gives the plan's score: infinite if there is no plan. */
double lander_search(Solver *solver, Task *task, double softness, Plan *best);
