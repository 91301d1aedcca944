/* A plan's turn rates and speeds can take any value, but the rover has five steering settings and
 * three for the pedal. This chooses the ones for the first step. */
#pragma once

#include "client/bots/rover/champion/fleet.h"

void rounding_choose(const Course *course, const RoverVehicle *vehicle, const Plan *plan,
                     RoverControls slots[PLAN_SLOTS]);
