/* Whole-number controls for every step to the landing, for a game that is fully known. */
#pragma once

#include "client/bots/lander/solver.h"

typedef struct Script {
  int steps;
  LanderControls controls[LEG_LIMIT];
  LanderState states[LEG_LIMIT + 1]; /* before each step, and at the touchdown */
} Script;

/* Finds the cheapest script near a rough plan. Any that it gives has been flown to a landing by
 * the game's own rules. */
bool lander_script_find(Solver *solver, Task *task, const Plan *rough, Script *script);
