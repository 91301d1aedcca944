#include "common/models/lander/estimator.h"

/* Of a usual rocket: degrees a second, and shares of full power a second. */
static const double USUAL_TURN_RATE = 45, USUAL_SPOOL_RATE = 1.5;
/* Smaller changes of tilt or throttle drown in the telemetry's rounding. */
static const double LEAST_CHANGE = 0.01;

void lander_estimator_start(LanderEstimator *estimator, const LanderMission *mission) {
  *estimator = (LanderEstimator){.physics = mission->physics};
  if (mission->disclosed)
    return;
  /* Any sane rocket will do until the first steps have been measured. */
  LanderPhysics *physics = &estimator->physics;
  physics->thrust = 2 * physics->gravity;
  physics->dry_mass = physics->fuel_flow = 1;
  physics->turn_rate = USUAL_TURN_RATE;
  physics->power_rate = physics->most_power;
}

static void measure_controls(LanderEstimator *estimator, LanderControls before,
                             const LanderTelemetry *after, double seconds) {
  LanderPhysics *physics = &estimator->physics;
  double turned = fabs(after->state.controls.tilt - before.tilt);
  double asked = fabs(after->asked.tilt - before.tilt);
  if (turned > LEAST_CHANGE && asked > LEAST_CHANGE) {
    estimator->turning_steps++;
    physics->turn_rate = estimator->turn_rate = greater(estimator->turn_rate, turned / seconds);
    estimator->turn_gain = clamp(turned / asked, estimator->turn_gain, 1);
    physics->turn_lag = seconds / estimator->turn_gain - seconds;
  }
  double spooled = fabs(after->state.controls.power - before.power);
  if (spooled <= LEAST_CHANGE * physics->most_power * seconds)
    return;
  estimator->power_rate = greater(estimator->power_rate, spooled / seconds);
  estimator->power_has_lagged |=
      fabs(after->asked.power - after->state.controls.power) > LEAST_CHANGE * spooled;
  /* A bot that kept to the most that it has seen would never see more. */
  physics->power_rate =
      estimator->power_has_lagged
          ? estimator->power_rate
          : greater(2 * estimator->power_rate, USUAL_SPOOL_RATE * physics->most_power);
}

static void measure_flow(LanderEstimator *estimator, double burnt, double throttle_seconds) {
  estimator->burnt += burnt;
  estimator->throttle_seconds += throttle_seconds;
  if (estimator->burnt > 0 && estimator->throttle_seconds > 0)
    estimator->physics.fuel_flow = estimator->burnt / estimator->throttle_seconds;
}

static void learn(LanderEstimator *estimator, const LanderMission *mission,
                  const LanderState *before, const LanderTelemetry *after) {
  LanderPhysics *physics = &estimator->physics;
  double seconds = lander_step_seconds(mission);
  double throttle = after->state.controls.power / physics->most_power;
  ForceSample sample = lander_force_sample(physics, before, &after->state, seconds);
  estimator->burning_steps += throttle > 0;
  if (!mission->disclosed && after->state.fuel > 0) {
    measure_controls(estimator, before->controls, after, seconds);
    measure_flow(estimator, before->fuel - after->state.fuel, throttle * seconds);
    lander_fit_forces(&estimator->forces, sample, greater(mission->start.fuel, 1e-9), physics);
  }
  physics->wind = lander_sample_wind(physics, &sample);
}

void lander_estimator_follow(LanderEstimator *estimator, const LanderMission *mission,
                             LanderState *state, const LanderTelemetry *after) {
  if (mission->whole_numbers) {
    lander_step(&mission->physics, state, after->asked, lander_step_seconds(mission));
  } else {
    learn(estimator, mission, state, after);
    *state = after->state;
  }
}
