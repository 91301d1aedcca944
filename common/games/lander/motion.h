/* How the rocket moves, for the server and for bots that predict it.
 *
 * One frame serves flat and round worlds. x runs along the ground and y is height; on a round
 * planet x is measured at the planet's radius, and velocity and tilt are taken against the local
 * vertical. Metres, seconds and degrees throughout; a positive tilt pushes left. */
#pragma once

#include "common/base/geometry.h"

typedef struct LanderPhysics {
  double gravity; /* at y = 0 */
  double radius;  /* 0 for a flat world */
  double most_tilt, least_power, most_power;

  /* The rest is hidden from bots, unless the map discloses it. */
  double thrust;    /* at full power */
  double dry_mass;  /* with an empty tank */
  double fuel_mass; /* of one unit of fuel; 0 keeps the mass constant */
  double fuel_flow; /* units a second at full power */
  double turn_rate, turn_lag, power_rate;
  double drag; /* force = drag * airspeed squared */
  double wind; /* towards +x */
} LanderPhysics;

typedef struct LanderControls {
  double tilt, power;
} LanderControls;

typedef struct LanderState {
  Vec position, velocity;
  double fuel;
  LanderControls controls;
} LanderState;

static inline Vec lander_thrust_direction(double tilt) {
  Vec turn = vec_from_degrees(tilt);
  return (Vec){-turn.y, turn.x};
}

static inline double lander_mass(const LanderPhysics *physics, double fuel) {
  return physics->dry_mass + physics->fuel_mass * greater(fuel, 0);
}

/* The acceleration that full power gives. */
static inline double lander_full_push(const LanderPhysics *physics, double fuel) {
  return physics->thrust / lander_mass(physics, fuel);
}

/* How much x changes for each metre flown level at height `y`. Below half the radius, where only
 * predictions go, it stops growing. */
static inline double lander_foreshortening(const LanderPhysics *physics, double y) {
  return physics->radius > 0 ? physics->radius / greater(physics->radius + y, physics->radius / 2)
                             : 1;
}

/* The acceleration with the engine off. */
static inline Vec lander_drift(const LanderPhysics *physics, double y, Vec velocity, double mass) {
  Vec drift = {0, -physics->gravity};
  if (physics->radius > 0) {
    double nearness = lander_foreshortening(physics, y);
    double swing = velocity.x * nearness / physics->radius;
    drift = (Vec){-swing * velocity.y, swing * velocity.x + drift.y * nearness * nearness};
  }
  if (physics->drag > 0) {
    Vec airspeed = {velocity.x - physics->wind, velocity.y};
    drift = vec_along(drift, airspeed, -physics->drag * vec_length(airspeed) / mass);
  }
  return drift;
}

/* Moves on by the midpoint rule, which is exact under constant acceleration. `throttle` is the
 * share of full power, and `push` the same as a vector. The fuel may fall below 0. */
static inline void lander_glide(const LanderPhysics *physics, LanderState *state, Vec push,
                                double throttle, double seconds) {
  double half = seconds / 2, burnt = physics->fuel_flow * throttle * seconds;
  double mass = lander_mass(physics, state->fuel - burnt / 2);
  Vec engine = vec_scale(push, physics->thrust / mass), velocity = state->velocity;
  double y = state->position.y, middle_y = y + velocity.y * half;
  Vec first = vec_add(engine, lander_drift(physics, y, velocity, mass));
  Vec middle =
      vec_add(engine, lander_drift(physics, middle_y, vec_along(velocity, first, half), mass));
  Vec mean = vec_along(velocity, middle, half);
  state->position.x += mean.x * seconds * lander_foreshortening(physics, middle_y);
  state->position.y += mean.y * seconds;
  state->velocity = vec_along(velocity, middle, seconds);
  state->fuel -= burnt;
}

/* The share of the way to the asked tilt that one step covers, below the turn rate. */
static inline double lander_turn_gain(const LanderPhysics *physics, double seconds) {
  return seconds / (seconds + physics->turn_lag);
}

/* Flies with the controls as they stand. */
void lander_hold(const LanderPhysics *physics, LanderState *state, double seconds);

/* One step: the controls move towards `asked`, and then hold for the whole of it. */
void lander_step(const LanderPhysics *physics, LanderState *state, LanderControls asked,
                 double seconds);

/* The length of the way round the planet; 0 for a flat world. */
static inline double lander_lap(const LanderPhysics *physics) {
  return 2 * M_PI * physics->radius;
}

/* Where a place is drawn, and the direction that is up there. A round planet's centre is the
 * origin, x = 0 is at the top, and x grows clockwise. */
Vec lander_to_scene(double radius, Vec position);
double lander_up_degrees(double radius, double x);
