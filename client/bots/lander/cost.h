/* What a plan costs, in seconds of full thrust: its goal, its virtual force, and a barrier for each
 * rule. A barrier is a cost that rises steeply near the rule's limit. `softness` weighs the
 * barriers: as it falls, plans come nearer to every limit, and virtual force gets dearer.
 *
 * Unless the game is known exactly, the limits hold back a little thrust and height for surprises,
 * and more in thick air. */
#pragma once

#include "client/bots/lander/plan.h"

/* A leg's cost depends on the states at both its ends: the far one's indices start here. */
enum { FAR_END = STATE_COUNT, END_COUNT = 2 * STATE_COUNT };

typedef struct LegCurve {
  double gradient[END_COUNT], hessian[END_COUNT][END_COUNT];
} LegCurve;

/* Limits that depend on when a leg is flown. They are held still during one solver step. */
typedef struct LegLimits {
  double clearance, most_throttle, most_tilt;
  double rate_share; /* of the turn rate and the power rate */
} LegLimits;

typedef struct Costing {
  const Task *task;
  double softness;
  double stiffening;    /* multiplies the barriers' curvature */
  double virtual_price; /* a second of virtual force costs half of this, times its square */
  double fixed_seconds, free_seconds;
  LegLimits limits[LEG_LIMIT];
  int64_t edges_seen; /* of the ground, for counting work */
} Costing;

void lander_cost_prepare(Costing *costing, const Task *task, const Plan *plan, double softness);

/* Infinite if the leg meets the ground. Adds the derivatives, but for the virtual force's, to
 * `curve` unless that is NULL. */
double lander_cost_of_leg(Costing *costing, const Plan *plan, int leg, LegCurve *curve);

double lander_cost_of_plan(Costing *costing, const Plan *plan);

/* How long the touchdown leg lasts. */
double lander_cost_touchdown_seconds(const Task *task);
