/* Whole-number controls for every step to the landing, for CodinGame's rules. There everything is
 * known and no margin is kept.
 *
 * Fuel is counted in whole litres, so the search can be nearly exhaustive. For each likely number
 * of steps, the plan with fractions allowed gives the least fuel that could do. From the next whole
 * litre upwards, the powers are rounded to that total, and the tilts are solved again. Those are
 * then rounded one by one, each making up for those before. */
#pragma once

#include "client/bots/lander/solver.h"

typedef struct IntegerPlan {
  int steps;
  LanderControls controls[LEG_LIMIT];
  LanderState states[LEG_LIMIT + 1]; /* before each step, and at the touchdown */
} IntegerPlan;

/* Finds the cheapest one near a rough plan. Any that it gives has been flown to a landing by
 * the game's own rules. */
bool lander_integer_plan_find(Solver *solver, Task *task, const Plan *rough,
                              IntegerPlan *integer_plan);
