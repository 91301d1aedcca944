/* The algebra of differential dynamic programming with limited controls. Going backwards through a
 * trajectory, it models each step's cost to the end to second order, and finds the step's best
 * controls. */
#pragma once

#include "client/bots/lanes.h"

/* A step's variables: the state before it, and how fast its turn rate and its speed change. */
enum { DDP_X, DDP_Y, DDP_HEADING, DDP_RATE, DDP_SPEED, DDP_STEER, DDP_THRUST, DDP_VARIABLES };
enum { DDP_STATES = DDP_STEER, DDP_CONTROLS = DDP_VARIABLES - DDP_STATES };

/* A number for each variable, padded to whole vectors. */
enum { GRADIENT_PARTS = 2 };
typedef union Gradient {
  float by[GRADIENT_PARTS * LANE_COUNT];
  Lanes parts[GRADIENT_PARTS];
} Gradient;

/* A cost to second order, in a step's variables or in the state alone. */
typedef struct Quadratic {
  Gradient slope, curves[DDP_VARIABLES];
} Quadratic;

/* How far a control can change, and how each limit moves with the state's own rate or speed. */
typedef struct ControlLimits {
  float low, high, low_gain, high_gain;
} ControlLimits;

/* What to add to a control, and how it answers a change of the state. */
typedef struct ControlRule {
  float change;
  float gains[DDP_STATES];
} ControlRule;

static inline void gradient_add(Gradient *sum, float times, const Gradient *term) {
  sum->parts[0] += times * term->parts[0];
  sum->parts[1] += times * term->parts[1];
}

/* Adds a cost of one quantity, with that slope and curvature in it. */
static inline void ddp_add_cost(Quadratic *model, const Gradient *quantity, float slope,
                                float curve) {
  Gradient own = *quantity;
  gradient_add(&model->slope, slope, &own);
#pragma GCC unroll 7
  for (int i = 0; i < DDP_VARIABLES; i++)
    gradient_add(&model->curves[i], curve * own.by[i], &own);
}

/* Gives a cost of the next state in the step's variables. */
void ddp_pull_back(const Quadratic *cost, const Gradient next[DDP_STATES], Quadratic *model);

/* Finds the step's best controls within their limits, and the cost from its state on. */
void ddp_solve(const Quadratic *model, const ControlLimits limits[DDP_CONTROLS],
               ControlRule rules[DDP_CONTROLS], Quadratic *cost);
