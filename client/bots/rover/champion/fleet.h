/* Four imagined rovers, driven side by side through what is known and charged for their risks. */
#pragma once

#include "client/bots/rover/champion/caution.h"
#include "client/bots/rover/champion/forecast.h"
#include "client/bots/rover/champion/homing.h"
#include "client/bots/rover/champion/lanes.h"

/* The vehicle, in radians and floats. */
typedef struct Handling {
  float max_speed, accel, brake, drag;
  float turn, hard_turn, rot_accel;
  float sight;
} Handling;

/* Everything that a plan is judged against. */
typedef struct Course {
  Handling handling;
  const Ground *ground;
  const Homing *homing;
  const Caution *caution;
  const Forecast *forecast;
  int steps;      /* of every plan */
  float death_s;  /* what a sure death costs */
  float jitter_s; /* how late a command may land */
} Course;

enum { FLEET_BATCH = 4 };

/* The members of a Pose. */
typedef struct Fleet {
  Lanes x, y, cosine, sine;
  Lanes heading, turn_rate, speed;
  Lanes approach_speed;
  Lanes cost, capture;
  LaneMask ended;
  Chasers hunters[HUNTER_LIMIT];
} Fleet;

typedef struct Moves {
  Lanes heading, thrust;
} Moves;

Handling fleet_handling(const RoverVehicle *vehicle);

/* Puts all four rovers at the pose. */
void fleet_place(Fleet *fleet, const Course *course, const Pose *pose);
void fleet_read(const Fleet *fleet, const Course *course, int lane, Pose *pose);

static inline float fleet_thrust(const Handling *handling, int pedal) {
  return pedal > 0 ? handling->accel : (float)pedal * handling->brake;
}

/* Where a turn ends if the steering is centred now. */
static inline float fleet_settled_heading(const Handling *handling, const Pose *pose) {
  return pose->heading + pose->turn_rate * fabsf(pose->turn_rate) / (2 * handling->rot_accel);
}

/* The steering in each slot of a step, which must not be among the plan's last few. */
void fleet_steering(const Course *course, const Plan *plan, int step, int8_t steers[PLAN_SLOTS]);

/* Makes the plan's step number `step`, in each of `count` fleets: at most FLEET_BATCH. */
void fleet_advance(Fleet *fleets, const Moves *moves, int count, const Course *course, int step);

/* The value of plans that stand here after `steps`: their costs, and the least time still needed.
 */
Lanes fleet_value(const Fleet *fleet, const Course *course, int steps);

/* Makes one of the plan's moves with a fleet that stands at its start, and notes the next pose. */
void fleet_make_move(Fleet *fleet, Plan *plan, const Course *course, int step);

/* Works out the plan's poses after `first_step`, and its value. */
void fleet_follow(Plan *plan, const Course *course, int first_step);

/* The heading of the way home from a pose, within half a turn of its own. */
float fleet_homeward(const Course *course, const Pose *pose);
