#include "client/bots/rally/rollout_lanes.h"

void rollout_baseline(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                      const Variations *variations, Outcomes *outcomes) {
  roll_out(scene, plans, variations, outcomes);
}

Rollout *rollout_fastest(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq"))
    return rollout_avx512;
  if (__builtin_cpu_supports("avx2"))
    return rollout_avx2;
#endif
  return rollout_baseline;
}
