/* A plan's turn rates and speeds can take any value, but the rover has five steering settings and
 * three for the pedal. This chooses the ones for the first step. It tries the nearest few against
 * the next two seconds, since a plan at the vehicle's limit cannot make up for too little. */
#pragma once

#include "client/bots/rover/champion/rollout.h"

void rounding_choose(const Problem *problem, const RoverVehicle *vehicle, const Plan *plan,
                     RoverControls slots[PLAN_SLOTS]);
