/* Works out the hidden physics from consecutive telemetry. */
#pragma once

#include "common/games/lander/messages.h"
#include "common/models/lander/forces.h"

typedef struct LanderEstimator {
  LanderPhysics physics; /* the best guess */
  ForceFit forces;
  double burnt, throttle_seconds;
  /* Each is the most seen, which is the true value once it has been the binding one. */
  double turn_rate, turn_gain, power_rate;
  bool power_has_lagged;
  int burning_steps, turning_steps;
} LanderEstimator;

void lander_estimator_start(LanderEstimator *estimator, const LanderMission *mission);

/* Learns from the step that led from `state` to `after`, and moves `state` on. Where telemetry has
 * whole numbers, `state` stays unrounded. */
void lander_estimator_follow(LanderEstimator *estimator, const LanderMission *mission,
                             LanderState *state, const LanderTelemetry *after);
