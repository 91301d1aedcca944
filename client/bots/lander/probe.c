#include "client/bots/lander/probe.h"

enum {
  STEPS_TO_MEASURE = 2,
  PATIENCE = 20, /* steps, for a rocket that turns too slowly to be measured */
};

static const double LARGE_TURN = 45, SMALL_TURN = 1; /* degrees */

/* The first burn changes the speed by no more than this, in m/s, with the strongest engine that is
 * provided for: the lesser of an acceleration in m/s², and so many times the weight. */
static const double GENTLE_BURN_SPEED = 5, STRONGEST_PUSH = 1000, STRONGEST_LIFT = 500;

/* While no reply has acted, the engine is unknown, and is left alone for as long as a rocket with
 * so much thrust to its weight could still stop. A short silence is likely to end soon. */
static const double WEAK_LIFT = 1.5, USUAL_LIFT = 2;
static const double SHORT_SILENCE_S = 0.5, SILENCE_MARGIN_S = 4;

/* Useful thrust: so many times the weight, and enough to stop twice over. */
static const double USEFUL_LIFT[] = {[LANDER_LEAST_FUEL] = 8, [LANDER_SOONEST] = 25};
static const double STOPPING_MARGIN = 2;
static const double LEAST_GRAVITY = 0.25; /* m/s²; on a smaller world the distances set the pace */

bool lander_probe_is_over(const LanderEstimator *estimator, const LanderMission *mission) {
  return mission->disclosed || estimator->burning_steps >= PATIENCE ||
         (estimator->burning_steps >= STEPS_TO_MEASURE &&
          estimator->turning_steps >= STEPS_TO_MEASURE);
}

static double height_of(const LanderMission *mission, const LanderState *state) {
  return state->position.y - lander_ground_below(&mission->ground, state->position);
}

double lander_useful_power(const LanderPhysics *physics, const LanderMission *mission,
                           const LanderState *state) {
  if (mission->whole_numbers)
    return physics->most_power;
  double stopping =
      vec_dot(state->velocity, state->velocity) / (2 * greater(height_of(mission, state), 1));
  double push = greater(USEFUL_LIFT[mission->goal] * greater(physics->gravity, LEAST_GRAVITY),
                        STOPPING_MARGIN * (stopping + physics->gravity));
  double power = physics->most_power * push / lander_full_push(physics, state->fuel);
  return lesser(greater(power, 2 * physics->least_power), physics->most_power);
}

/* The silence has lasted `seconds`. So a reply needs at least as long, and the first one that knows
 * the engine at least twice as long. The margin is for a silence that goes on. */
static bool may_coast(const LanderMission *mission, const LanderState *state, double seconds) {
  double gravity = mission->physics.gravity, ahead = 2 * seconds + SILENCE_MARGIN_S;
  double fall = greater(gravity * ahead - state->velocity.y, 0);
  double drop = (gravity * ahead / 2 - state->velocity.y) * ahead;
  double lift = seconds < SHORT_SILENCE_S ? USUAL_LIFT : WEAK_LIFT;
  return drop + fall * fall / (2 * (lift - 1) * gravity) < height_of(mission, state);
}

/* In a race, each step of a gentle burn costs ground, so the first may use half the speed that
 * would carry the rocket up to whatever is above it. An orbit has no such speed to spare. */
static double first_burn_speed(const LanderMission *mission) {
  const LanderState *start = &mission->start;
  if (mission->goal != LANDER_SOONEST || mission->physics.radius > 0)
    return GENTLE_BURN_SPEED;
  LanderContact contact;
  Vec top = {start->position.x, mission->ceiling};
  double share = lander_ground_contact(&mission->ground, start->position, top, &contact)
                     ? contact.fraction
                     : 1;
  double rise = sqrt(2 * mission->physics.gravity * share * greater(top.y - start->position.y, 0));
  return greater(rise / 2 - start->velocity.y, GENTLE_BURN_SPEED);
}

static double probe_power(const LanderEstimator *estimator, const LanderMission *mission,
                          const LanderState *state, int64_t step) {
  double most = mission->physics.most_power, seconds = lander_step_seconds(mission);
  if (estimator->burning_steps)
    return lander_useful_power(&estimator->physics, mission, state);
  /* A rocket that rose at its least power could never come down. */
  double lift = lesser(STRONGEST_LIFT, most / greater(mission->physics.least_power, 1e-9));
  double strongest = lesser(STRONGEST_PUSH, lift * mission->physics.gravity);
  double gentle =
      most * (step ? GENTLE_BURN_SPEED : first_burn_speed(mission)) / (strongest * seconds);
  if (step < STEPS_TO_MEASURE)
    return greater(gentle, state->controls.power);
  return may_coast(mission, state, (double)step * seconds) ? state->controls.power : most;
}

/* A large turn shows the turn rate, and a small one back shows the lag. Where the large one has
 * been seen, the small one can be smaller still, and waste less. */
static double probe_tilt(Probe *probe, const LanderMission *mission, const LanderState *state,
                         int64_t step, int delay) {
  const LanderState *start = &mission->start;
  double most = mission->physics.most_tilt, tilt = start->controls.tilt;
  if (delay >= 0 && step - probe->turn_step >= delay + STEPS_TO_MEASURE)
    probe->turn_step = step;
  if (step == probe->turn_step)
    return tilt + copysign(LARGE_TURN, fabs(tilt) > most / 2 ? -tilt : start->velocity.x);
  if (step > probe->turn_step + 1)
    return 0;
  return delay ? tilt
               : state->controls.tilt - clamp(state->controls.tilt - tilt, -SMALL_TURN, SMALL_TURN);
}

LanderControls lander_probe(Probe *probe, const LanderEstimator *estimator,
                            const LanderMission *mission, const LanderState *state, int64_t step,
                            int delay) {
  return (LanderControls){probe_tilt(probe, mission, state, step, delay),
                          probe_power(estimator, mission, state, step)};
}
