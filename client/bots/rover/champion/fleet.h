/* Four imagined rovers, driven side by side through what is known and charged for their risks. */
#pragma once

#include "client/bots/rover/champion/caution.h"
#include "client/bots/rover/champion/forecast.h"
#include "client/bots/rover/champion/handling.h"
#include "client/bots/rover/champion/homing.h"

/* Everything that a plan is judged against. */
typedef struct Course {
  Handling handling;
  const Ground *ground;
  const Homing *homing;
  const Caution *caution;
  const Forecast *forecast;
  int steps;      /* of a new plan */
  float death_s;  /* what a sure death costs */
  float slip_s;   /* of driving: how far real commands may take the rover off its plan */
  float jitter_s; /* how late a command may land */
  /* The steps in which, going by the last plan, ground that lies on the way first comes into view.
   */
  bool revealing[PLAN_STEP_LIMIT];
} Course;

enum { FLEET_BATCH = 4 };

/* The members of a Pose. */
typedef struct Fleet {
  Motion motion;
  Lanes cost, capture;
  LaneMask ended;
  Chasers hunters[HUNTER_LIMIT];
} Fleet;

/* Puts all four rovers at the pose. */
void fleet_place(Fleet *fleet, const Course *course, const Pose *pose);
void fleet_read(const Fleet *fleet, const Course *course, int lane, Pose *pose);

/* Makes the plan's step number `step`, in each of `count` fleets: at most FLEET_BATCH. */
void fleet_advance(Fleet *fleets, const Moves *moves, int count, const Course *course, int step);

/* The value of plans that stand here after `steps`: their costs, and the least time still needed.
 */
Lanes fleet_value(const Fleet *fleet, const Course *course, int steps);

/* Makes one of the plan's moves with a fleet that stands at its start, and notes the next pose. */
void fleet_make_move(Fleet *fleet, Plan *plan, const Course *course, int step);

/* Works out the plan's poses after `first_step`, and its value. */
void fleet_follow(Plan *plan, const Course *course, int first_step);

/* Replaces the moves from `first_step` on by full throttle along the way home, up to the course's
 * steps. */
void fleet_extend(Plan *plan, const Course *course, int first_step);

/* The heading of the way home from a pose, within half a turn of its own. */
float fleet_homeward(const Course *course, const Pose *pose);
