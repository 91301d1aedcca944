#include "common/games/lander/motion.h"

void lander_hold(const LanderPhysics *physics, LanderState *state, double seconds) {
  double throttle = state->controls.power / physics->most_power;
  lander_glide(physics, state, vec_scale(lander_thrust_direction(state->controls.tilt), throttle),
               throttle, seconds);
  state->fuel = greater(state->fuel, 0);
}

void lander_step(const LanderPhysics *physics, LanderState *state, LanderControls asked,
                 double seconds) {
  LanderControls *controls = &state->controls;
  double turn = physics->turn_rate * seconds, spool = physics->power_rate * seconds;
  double wanted_turn = (asked.tilt - controls->tilt) * lander_turn_gain(physics, seconds);
  controls->tilt += clamp(wanted_turn, -turn, turn);
  controls->power = clamp(asked.power, controls->power - spool, controls->power + spool);
  if (state->fuel <= 0)
    controls->power = 0;
  lander_hold(physics, state, seconds);
}

double lander_up_degrees(double radius, double x) {
  return radius > 0 ? 90 - to_degrees(x / radius) : 90;
}

Vec lander_to_scene(double radius, Vec position) {
  if (radius <= 0)
    return position;
  return vec_scale(vec_from_degrees(lander_up_degrees(radius, position.x)), radius + position.y);
}
