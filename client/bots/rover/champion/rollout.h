/* Simulates four rovers side by side through what is known, and charges each for its risks. */
#pragma once

#include "client/bots/rover/champion/blind_risk.h"
#include "client/bots/rover/champion/distance_field.h"
#include "client/bots/rover/champion/forecast.h"
#include "client/bots/rover/champion/handling.h"

/* Everything that a plan is judged against. */
typedef struct Problem {
  Handling handling;
  const Ground *ground;
  const DistanceField *distances;
  const BlindRisk *risk;
  const Forecast *forecast;
  int steps;      /* of a new plan */
  float death_s;  /* what a sure death costs */
  float slip_s;   /* of driving: how far real commands may take the rover off its plan */
  float jitter_s; /* how late a command may land */
  /* The steps in which, going by the last plan, new ground on the way comes into view. */
  bool revealing[PLAN_STEP_LIMIT];
} Problem;

enum { ROLLOUT_BATCH = 4 };

/* The members of a Pose. */
typedef struct Rollout {
  Motion motion;
  Lanes cost, capture;
  LaneMask ended;
  Chasers hunters[HUNTER_LIMIT];
} Rollout;

/* Puts all four rovers at the pose. */
void rollout_place(Rollout *rollout, const Problem *problem, const Pose *pose);
void rollout_read(const Rollout *rollout, const Problem *problem, int lane, Pose *pose);

/* Makes the plan's step number `step`, in each of `count` rollouts: at most ROLLOUT_BATCH. */
void rollout_advance(Rollout *rollouts, const Moves *moves, int count, const Problem *problem,
                     int step);

/* The value of plans that stand here after `steps`: their costs, and the least time left. */
Lanes rollout_value(const Rollout *rollout, const Problem *problem, int steps);

/* Makes one of the plan's moves with a rollout that stands before it, and notes the next pose. */
void rollout_make_move(Rollout *rollout, Plan *plan, const Problem *problem, int step);

/* Works out the plan's poses after `first_step`, and its value. */
void rollout_follow(Plan *plan, const Problem *problem, int first_step);

/* From `first_step` up to the problem's steps, follows the way home at full throttle. */
void rollout_extend(Plan *plan, const Problem *problem, int first_step);

/* The heading of the way home from a pose, within half a turn of its own. */
float rollout_homeward(const Problem *problem, const Pose *pose);
