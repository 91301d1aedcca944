/* Searches for the next controls of both rovers, by hill climbing. It also searches for the other
 * team's best answers to its plan, and prefers the plan that does best against the worst of them.
 * It looks only about a second ahead: longer simulations played worse, because they rely on an
 * opponent that does not answer. Start with {0} and a seeded `random`. */
#pragma once

#include "client/bots/rally/plan.h"
#include "common/games/rover/controls.h"

enum { PLANNER_SCENARIOS = 32 };

typedef struct TeamPlan {
  RoverPlan rovers[2];
} TeamPlan;

typedef struct Planner {
  Random random;
  TeamPlan own;
  TeamPlan scenarios[PLANNER_SCENARIOS]; /* what the other team might do */
  int next_scenario;                     /* to be improved */
  int64_t tick;                          /* at which the plans start */
  double credit;                         /* batches that are allowed but not yet rolled out */
} Planner;

/* `tick` counts the race's `T`s. `batches` is the work to do, on average. */
void planner_decide(Planner *planner, RaceScene *scene, int64_t tick, double batches,
                    RoverControls controls[2]);
