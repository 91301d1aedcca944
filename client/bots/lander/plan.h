/* A descent as a few dozen legs between knots. Over each leg, tilt and throttle change evenly, and
 * the plan's length in time is free.
 *
 * Each leg may also use a virtual force, which no engine gives (the "virtual control" of trajectory
 * optimisation). With it any path can be flown, so a plan always exists and always stays clear of
 * the ground. */
#pragma once

#include "common/games/lander/mission.h"

/* STRETCH scales the length of every leg that is not fixed, which frees the landing time. */
enum { AT_X, AT_Y, SPEED_X, SPEED_Y, FUEL, TILT, THROTTLE, STRETCH, STATE_COUNT };
/* The virtual force is in shares of full thrust. */
enum { NEXT_TILT, NEXT_THROTTLE, VIRTUAL_X, VIRTUAL_Y, INPUT_COUNT };
enum { VARIABLE_COUNT = STATE_COUNT + INPUT_COUNT, LEG_LIMIT = 400 };

/* A state, and the leg that starts there. */
typedef struct Knot {
  double state[STATE_COUNT], input[INPUT_COUNT];
  double seconds; /* at a stretch of 1 */
  bool fixed;
  /* From the solver: how to change the input, and how to answer a change of the state. */
  double change[INPUT_COUNT], gain[INPUT_COUNT][STATE_COUNT];
} Knot;

typedef struct Plan {
  LanderPad pad; /* on a round planet, moved to the lap in which it is reached */
  int legs;
  Knot knots[LEG_LIMIT + 1]; /* the last leg is the touchdown, and is fixed */
} Plan;

/* What plans are made for. */
typedef struct Task {
  const LanderMission *mission;
  LanderPhysics physics;
  LanderState start;
  double seconds_left;
  /* Legs are single steps of a game that is fully known, so no margin is kept. */
  bool exact;
  bool throttle_given; /* only the tilt may change */
  int64_t work_left;   /* in legs solved, which take about 1 µs each */
} Task;

static inline Vec knot_position(const Knot *knot) {
  return (Vec){knot->state[AT_X], knot->state[AT_Y]};
}

static inline Vec knot_velocity(const Knot *knot) {
  return (Vec){knot->state[SPEED_X], knot->state[SPEED_Y]};
}

static inline double leg_seconds(const Knot *knot) {
  return knot->fixed ? knot->seconds : knot->seconds * knot->state[STRETCH];
}

void lander_plan_copy(Plan *to, const Plan *from);
double lander_plan_seconds(const Plan *plan);
void lander_plan_store_state(const Task *task, const LanderState *rocket, double *state);

/* The state at the end of a leg, and optionally its slopes against the state and the input. */
void lander_plan_fly_leg(const Task *task, const Knot *knot, double *next,
                         double (*slopes)[VARIABLE_COUNT]);

/* The input that `knot` calls for at another `state`, with a `share` of its change made. */
void lander_plan_feedback(const Knot *knot, const double *state, double share, double *input);

/* Flies `plan` from the task's start with feedback, and with a `share` of each change made.
 * Only states, inputs and times are written to `flown`, which may be the plan itself. */
void lander_plan_fly(const Task *task, const Plan *plan, double share, double stretch, Plan *flown);

/* Sets the virtual force so that the plan keeps to the positions and velocities that its knots
 * hold, as nearly as a steady force on each leg can. */
void lander_plan_track(const Task *task, Plan *plan);

/* Takes the stretch into the legs' lengths. */
void lander_plan_absorb_stretch(Plan *plan);

/* The state at a time, interpolated; the last state from the end on. */
void lander_plan_sample(const Plan *plan, double seconds, double *state);

/* The virtual force that the plan still needs, in seconds of full thrust. */
double lander_plan_virtual_impulse(const Plan *plan);

/* Drops the first `steps` steps, and divides the rest so that the first leg is short and whole
 * steps long. False once only the touchdown is left. */
bool lander_plan_advance(const Task *task, Plan *plan, int steps);

/* The number of legs that a plan starts with and keeps, and the steps in its first. */
enum { USUAL_LEGS = 40, FIRST_LEG_STEPS = 3 };
