/* Improves a plan by Newton steps, each found in one pass backwards over the legs (differential
 * dynamic programming). The work is taken from the task, and ends when that runs out. */
#pragma once

#include "client/bots/lander/cost.h"

/* Room to work in, and how well steps have been going. {0} is a fresh Solver. */
typedef struct Solver {
  Costing costing;
  Plan trial;
  double damping;
  double cost; /* of the plan last worked on; infinite if it meets the ground */
} Solver;

/* Makes up to `steps` steps at one softness, fewer if they stop paying. */
void lander_solver_improve(Solver *solver, Task *task, Plan *plan, double softness, int steps);

/* Solves at one softness after another, from `first` down to `last`. */
void lander_solver_harden(Solver *solver, Task *task, Plan *plan, double first, double last);

/* Whether a plan needs no more virtual force than is always left at this softness. */
bool lander_solver_is_flyable(const Plan *plan, double softness);

/* For choosing between plans: the cost of the one last worked on, and more if it is not flyable. */
double lander_solver_score(const Solver *solver, const Plan *plan);
