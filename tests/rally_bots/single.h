/* The rollout with one lane, which steps its plans one by one. */
#pragma once

#define SINGLE_LANE
#include "client/bots/rally/rollout_lanes.h"

static void rollout_single(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                           const Variations *variations, Outcomes *outcomes) {
  roll_out(scene, plans, variations, outcomes);
}
