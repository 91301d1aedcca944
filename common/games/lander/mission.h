/* What a flight is to do and how it ends: all that `I` tells a bot. */
#pragma once

#include "common/games/lander/ground.h"
#include "common/games/lander/motion.h"

#include <stdint.h>

enum {
  LANDER_POINT_LIMIT = 2000,
  LANDER_STEP_LIMIT = 100000, /* in one flight */
  LANDER_PLAN_LIMIT = 32,     /* steps in one `plan` command */
  LANDER_LEAST_STEP_MS = 10,
  LANDER_MOST_STEP_MS = 2000,
};

/* Of any coordinate, in metres. */
#define LANDER_DISTANCE_LIMIT 1e8

typedef enum LanderGoal { LANDER_LEAST_FUEL, LANDER_SOONEST } LanderGoal;
extern const char *const lander_goal_names[];

typedef enum LanderOutcome {
  LANDER_FLYING,
  LANDER_LANDED,
  LANDER_CRASHED, /* away from every pad */
  LANDER_TOO_FAST,
  LANDER_TILTED,
  LANDER_LOST,
  LANDER_TIMEOUT,
} LanderOutcome;
extern const char *const lander_outcome_names[];

typedef struct LanderLimits {
  double horizontal_speed, vertical_speed, tilt;
} LanderLimits;

typedef struct LanderMission {
  LanderGoal goal;
  int64_t step_ms, time_limit_ms;
  LanderPhysics physics;
  bool disclosed;     /* bots are told all of `physics` */
  bool whole_numbers; /* in commands, in telemetry, and in judging a landing */
  double left, right, ceiling;
  LanderLimits limits;
  LanderState start;
  Vec *outline; /* the ground as the map gives it */
  size_t outline_count;
  LanderPad *pads;
  size_t pad_count;
  LanderGround ground; /* as the rocket meets it */
} LanderMission;

/* Builds `ground` from `outline`. */
void lander_mission_prepare(LanderMission *mission);
void lander_mission_free(LanderMission *mission);

static inline double lander_step_seconds(const LanderMission *mission) {
  return (double)mission->step_ms / 1000;
}

/* How far a height or a speed may pass a limit and still be rounded to it. */
static inline double lander_rounding_slack(const LanderMission *mission) {
  return mission->whole_numbers ? 0.5 : 0;
}

/* Judges the step that took the rocket from `from` to `state`. If it met the ground, the
 * position goes back to the point of contact. */
LanderOutcome lander_judge(const LanderMission *mission, Vec from, LanderState *state);
