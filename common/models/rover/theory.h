/* One explanation of all telemetry so far: when each reply landed, and, given that, filtered
 * estimates of the rover's motion and physics. The estimator keeps several. */
#pragma once

#include "common/games/rover/messages.h"
#include "common/models/rover/delivery.h"
#include "common/models/rover/kalman.h"

typedef struct RoverTheory {
  double cost; /* negative log likelihood, above that of the best theory */
  int64_t time_ms;
  RoverDelivery delivery;
  RoverVehicle vehicle;
  RoverBody body;
  Kalman turning; /* heading, turn rate, rotational acceleration, position across the way */
  Kalman driving; /* speed, acceleration, braking, position along the way */
} RoverTheory;

/* `vehicle` is as `I` gave it. */
RoverTheory rover_theory(RoverVehicle vehicle, double rot_accel, int poll_ms);

/* Takes the motion from a `T` that starts a run or follows a bounce. The physics stay. */
void rover_theory_restart(RoverTheory *theory, const RoverMessage *telemetry);

/* Moves on by ROVER_STEP_MS. */
void rover_theory_step(RoverTheory *theory);

/* Corrects a theory that has stepped up to this `T`, and charges it for the difference. */
void rover_theory_measure(RoverTheory *theory, const RoverMessage *telemetry);

bool rover_theory_knows_brake(const RoverTheory *theory);
