/* A plan as `refine` sees it: steps of any duration, and a cost that is smooth in them. */
#pragma once

#include "client/bots/rover/champion/ddp.h"
#include "client/bots/rover/champion/rollout.h"

/* A step of four trajectories. */
typedef struct Knot {
  Motion motion; /* before it */
  Lanes controls[DDP_CONTROLS], seconds;
  Stride stride;
} Knot;

/* One lane of `knots`, from `first` to `end`. */
typedef struct Trajectory {
  const Problem *problem;
  Knot *knots;
  int lane, first, end;
  /* Its steps keep their places and change their durations. Otherwise a gain of time would shift
   * all later steps round their bends, which a linear model follows only for half a metre. */
  bool elastic;
  /* What trajectory_review() has found: */
  bool arrives;
  bool unseen_ahead[PLAN_STEP_LIMIT];
  Bearing bearing; /* at the end */
} Trajectory;

/* A step, and the gradients of what it leads to. */
typedef struct StepModel {
  Vec from, way; /* of its chord */
  float length;
  Gradient angle, stretch, seconds; /* of its chord's direction and length, and of its duration */
  Gradient next[DDP_STATES];
} StepModel;

/* In all four lanes. */
Motion trajectory_motion(const Trajectory *trajectory, int step);

/* Cuts it off at home, and notes what it meets. */
void trajectory_review(Trajectory *trajectory);

/* The costs, in seconds, of a step near the trajectory's, and of what is left after its end. */
Lanes trajectory_step_cost(const Trajectory *trajectory, const Knot *knot, int step);
Lanes trajectory_end_cost(const Trajectory *trajectory, const Motion *motion);

Quadratic trajectory_end_model(const Trajectory *trajectory);

/* Models the cost from this step on, given that from the next state. */
void trajectory_step_model(const Trajectory *trajectory, int step, const Quadratic *later,
                           StepModel *motion, Quadratic *model);
