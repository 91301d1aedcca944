/* What one rover means to do, and random changes to that. */
#pragma once

#include "client/bots/rally/rollout.h"
#include "common/base/random.h"

/* Drops the ticks that have passed. Any number is allowed. */
void plan_shift(RoverPlan *plan, int64_t elapsed);

/* Fills ROLLOUT_PATCHES patches. The first variation is the plan as it is. */
void plan_vary(const RoverPlan *plan, const RaceScene *scene, Random *random, Patch *patches);

void plan_apply(RoverPlan *plan, const Patch *patches, int variation);
