/* scripts/rally.mk compiles this file for its processors. */
#define WIDE_LANES
#include "client/bots/rally/rollout_lanes.h"

void rollout_avx2(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                  const Variations *variations, Outcomes *outcomes) {
  roll_out(scene, plans, variations, outcomes);
}
