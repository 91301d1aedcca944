/* The first two steps of a flight whose physics is hidden, which show what the rocket can do. A
 * large turn shows the turn rate, and a small one the lag. The first burn is gentle, in case the
 * engine is very strong. common/models/lander/ works out the constants from the telemetry.
 *
 * At --latency 2000 the rocket falls for 4 s before any command acts, and another 4 s pass before
 * one can use what the probe showed. In between it flies blind: it coasts while there is room, and
 * otherwise burns upright at full power. So it can lose a rocket that starts low and fast, or one
 * whose engine is both hidden and very strong. */
#pragma once

#include "common/models/lander/estimator.h"

/* {0} is a Probe that has not begun. */
typedef struct Probe {
  int64_t turn_step; /* in which the large turn was last asked for */
} Probe;

bool lander_probe_is_over(const LanderEstimator *estimator, const LanderMission *mission);

/* What to ask for after the telemetry of `step`, which gave `state`. A reply takes `delay` steps
 * to act, or a number that is not yet known if that is negative. */
LanderControls lander_probe(Probe *probe, const LanderEstimator *estimator,
                            const LanderMission *mission, const LanderState *state, int64_t step,
                            int delay);

/* The most power that is worth using. An engine that could cancel a whole descent in one step is
 * flown as a weaker one, since the smallest error in its tilt or timing would outweigh gravity. */
double lander_useful_power(const LanderPhysics *physics, const LanderMission *mission,
                           const LanderState *state);
