#include "client/bots/lander/cost.h"

#include "common/base/alloc.h"

/* Distance, in metres, from which the ground and the bounds repel a plan. */
static const double REPELLING_RANGE = 30;
/* A barrier turns into a parabola at this share of its range, for each unit of softness. */
static const double RELAXATION = 0.03;
static const double VIRTUAL_PRICE = 15;
/* A rule that holds once weighs as much as one that holds for this many seconds. */
static const double LANDING_WEIGHT = 3;
/* In the race to land, fuel only breaks ties. */
static const double SOONEST_FUEL_WEIGHT = 0.03;

/* Margins for a rocket that is not known exactly. They grow over the first seconds of a plan, so
 * that what was held back is there to meet a surprise. */
static const double MARGIN_GROWTH_S = 2.5;
static const double CALM_RESERVE = 0.003, MOST_RESERVE = 0.08; /* shares of full thrust */
static const double GUST_SPEED_PRODUCT = 500;                  /* m²/s²: 2 × airspeed × gust */
static const double CALM_CLEARANCE = 10, CLEARANCE_PER_RESERVE = 200;
static const double RATE_RESERVE = 0.15;
static const double LAST_TURN_RATE = 30, LAST_TURN_A_STEP = 4; /* degrees */
static const double FUEL_RESERVE = 0.04;

typedef struct Slope {
  int index;
  double value;
} Slope;

/* The running cost of one leg. */
typedef struct LegCost {
  Costing *costing;
  const Task *task;
  const Knot *near, *far;
  const LegLimits *limits;
  double total;
  LegCurve *curve;
} LegCost;

static void add_curve(LegCurve *curve, double first, double second, const Slope *slopes,
                      size_t count) {
  for (size_t i = 0; i < count; i++) {
    curve->gradient[slopes[i].index] += first * slopes[i].value;
    for (size_t j = 0; j < count; j++)
      curve->hessian[slopes[i].index][slopes[j].index] +=
          second * slopes[i].value * slopes[j].value;
  }
}

/* A logarithmic barrier that keeps `slack` above 0, and fades out at `range`. Very near 0 it goes
 * on as a parabola, so that a broken rule still has a cost and a slope. */
static inline void add_barrier(LegCost *leg_cost, double slack, double range, double weight,
                               double relaxation, const Slope *slopes, size_t count) {
  if (slack >= range)
    return;
  double softness = leg_cost->costing->softness, share = slack / range;
  double held = greater(share, relaxation * softness), beyond = share - held;
  double first = 1 - 1 / held, second = 1 / (held * held);
  weight *= softness;
  leg_cost->total += weight * (held - 1 - log(held) + beyond * (first + beyond * second / 2));
  if (leg_cost->curve)
    add_curve(leg_cost->curve, weight * (first + beyond * second) / range,
              weight * second * leg_cost->costing->stiffening / (range * range), slopes, count);
}

#define BARRIER(leg_cost, slack, range, weight, ...)                                               \
  add_barrier(leg_cost, slack, range, weight, RELAXATION, (Slope[]){__VA_ARGS__},                  \
              COUNT_OF(((Slope[]){__VA_ARGS__})))

static double end_value(const LegCost *leg_cost, int index) {
  return index < FAR_END ? leg_cost->near->state[index] : leg_cost->far->state[index - FAR_END];
}

static void keep_between(LegCost *leg_cost, int index, double low, double high, double range,
                         double weight) {
  BARRIER(leg_cost, end_value(leg_cost, index) - low, range, weight, {index, 1});
  BARRIER(leg_cost, high - end_value(leg_cost, index), range, weight, {index, -1});
}

static void limit_rate(LegCost *leg_cost, int index, double rate, double span) {
  const Knot *near = leg_cost->near;
  rate *= leg_cost->limits->rate_share;
  double change = leg_cost->far->state[index] - near->state[index];
  double per_stretch = near->fixed ? 0 : rate * near->seconds;
  double range = lesser(rate * near->seconds, span);
  for (int side = -1; side <= 1; side += 2)
    BARRIER(leg_cost, rate * leg_seconds(near) - side * change, range, near->seconds / 2,
            {index, side}, {FAR_END + index, -side}, {STRETCH, per_stretch});
}

static void cost_controls(LegCost *leg_cost) {
  const LanderPhysics *physics = &leg_cost->task->physics;
  double seconds = leg_cost->near->seconds, most_tilt = leg_cost->limits->most_tilt;
  keep_between(leg_cost, FAR_END + TILT, -most_tilt, most_tilt, most_tilt, seconds / 2);
  limit_rate(leg_cost, TILT, physics->turn_rate, 2 * physics->most_tilt);
  if (leg_cost->task->throttle_given)
    return;
  keep_between(leg_cost, FAR_END + THROTTLE, physics->least_power / physics->most_power,
               leg_cost->limits->most_throttle, 1, seconds);
  limit_rate(leg_cost, THROTTLE, physics->power_rate / physics->most_power, 1);
}

/* Rules whose breach ends the flight get most of the room that a given throttle leaves. */
static double vital_weight(const LegCost *leg_cost) {
  return leg_cost->task->throttle_given ? 4 : 1;
}

/* Keeps the point that lies `part` of the way along the leg away from `rock`. */
static void keep_off(LegCost *leg_cost, double part, Vec rock, double weight) {
  Vec from = knot_position(leg_cost->near), to = knot_position(leg_cost->far);
  Vec away = vec_sub(vec_along(from, vec_sub(to, from), part), rock);
  double reach = REPELLING_RANGE + leg_cost->limits->clearance;
  if (vec_dot(away, away) >= reach * reach)
    return;
  double distance = vec_length(away);
  away = vec_scale(away, 1 / greater(distance, 1e-9));
  const Slope slopes[] = {{AT_X, away.x * (1 - part)},
                          {AT_Y, away.y * (1 - part)},
                          {FAR_END + AT_X, away.x * part},
                          {FAR_END + AT_Y, away.y * part}};
  /* The clearance may give way, but the rock may not, or a step could never slide along it. */
  double clearance = leg_cost->limits->clearance;
  if (clearance > 0)
    add_barrier(leg_cost, distance - clearance, REPELLING_RANGE, weight, RELAXATION, slopes, 4);
  add_barrier(leg_cost, distance, clearance > 0 ? clearance : REPELLING_RANGE, weight,
              RELAXATION * 1e-4, slopes, 4);
}

/* A chord is nearest to the ground either at one of its ends or at a corner that juts out. */
static void cost_ground(LegCost *leg_cost) {
  const LanderGround *ground = &leg_cost->task->mission->ground;
  Vec from = knot_position(leg_cost->near), to = knot_position(leg_cost->far),
      chord = vec_sub(to, from);
  LanderBox box = lander_box_around(from, to, REPELLING_RANGE + leg_cost->limits->clearance);
  for (size_t edge = 0; lander_ground_next(ground, box, &edge); edge++) {
    double fraction;
    leg_cost->costing->edges_seen++;
    if (lander_ground_crosses(ground, edge, from, to, &fraction))
      leg_cost->total = INFINITY;
    Vec a = ground->points[edge], b = ground->points[edge + 1];
    /* Finely divided ground must not push harder than plain ground. */
    double weight = leg_cost->near->seconds * vital_weight(leg_cost) *
                    lesser(vec_distance(a, b) / REPELLING_RANGE, 1);
    keep_off(leg_cost, 1, segment_nearest(a, b, to), weight);
    if (edge && vec_cross(vec_sub(a, ground->points[edge - 1]), vec_sub(b, a)) < 0)
      keep_off(leg_cost,
               clamp(vec_dot(vec_sub(a, from), chord) / greater(vec_dot(chord, chord), 1e-9), 0, 1),
               a, weight);
  }
}

static void cost_bounds(LegCost *leg_cost) {
  const LanderMission *mission = leg_cost->task->mission;
  double margin = leg_cost->limits->clearance + lander_rounding_slack(mission);
  double weight = leg_cost->near->seconds * vital_weight(leg_cost);
  double floor_y = lander_ground_extent(&mission->ground).low.y - 2 * REPELLING_RANGE;
  keep_between(leg_cost, FAR_END + AT_Y, floor_y, mission->ceiling - margin, REPELLING_RANGE,
               weight);
  if (mission->physics.radius <= 0)
    keep_between(leg_cost, FAR_END + AT_X, mission->left + margin, mission->right - margin,
                 REPELLING_RANGE, weight);
}

/* In a known game the last step only has to cross the pad, and to end slowly enough. */
static void cost_exact_touchdown(LegCost *leg_cost, LanderPad pad) {
  const LanderMission *mission = leg_cost->task->mission;
  double slack = lander_rounding_slack(mission), weight = LANDING_WEIGHT * vital_weight(leg_cost);
  double level = pad.y - slack, across = mission->limits.horizontal_speed,
         down = mission->limits.vertical_speed;
  across = floor(across) + slack;
  down = floor(down) + slack;
  Vec from = knot_position(leg_cost->near), chord = vec_sub(knot_position(leg_cost->far), from);
  keep_between(leg_cost, FAR_END + SPEED_X, -across, across, across, weight);
  keep_between(leg_cost, FAR_END + SPEED_Y, -down, down, down, weight);
  BARRIER(leg_cost, from.y - level, REPELLING_RANGE, weight, {AT_Y, 1});
  BARRIER(leg_cost, level - from.y - chord.y, REPELLING_RANGE, weight, {FAR_END + AT_Y, -1});
  double part = (level - from.y) / chord.y;
  bool crosses = chord.y < 0 && part > 0 && part < 1;
  double slant = crosses ? -chord.x / chord.y : 0;
  part = crosses ? part : from.y > level;
  double x = from.x + chord.x * part, range = lesser(REPELLING_RANGE, pad.right - pad.left);
  for (int side = -1; side <= 1; side += 2)
    BARRIER(leg_cost, side > 0 ? x - pad.left : pad.right - x, range, weight,
            {AT_X, side * (1 - part)}, {AT_Y, side * slant * (1 - part)},
            {FAR_END + AT_X, side * part}, {FAR_END + AT_Y, side * slant * part});
}

/* Otherwise the whole last leg is well within the limits, so that it may end early or late. */
static void cost_gentle_touchdown(LegCost *leg_cost, LanderPad pad) {
  const LanderLimits *limits = &leg_cost->task->mission->limits;
  double across = 0.6 * limits->horizontal_speed, down = limits->vertical_speed;
  double width = pad.right - pad.left, inset = lesser(width / 4, CALM_CLEARANCE / 2);
  for (int end = 0; end <= FAR_END; end += FAR_END) {
    keep_between(leg_cost, end + SPEED_X, -across, across, across, LANDING_WEIGHT);
    keep_between(leg_cost, end + SPEED_Y, -0.75 * down, -0.3 * down, 0.45 * down, LANDING_WEIGHT);
    keep_between(leg_cost, end + AT_X, pad.left + inset, pad.right - inset,
                 lesser(REPELLING_RANGE, width / 2), LANDING_WEIGHT);
  }
  double depth = 0.1 * down * leg_cost->near->seconds;
  keep_between(leg_cost, FAR_END + AT_Y, pad.y - depth, pad.y + depth, 2 * depth, LANDING_WEIGHT);
}

static double fuel_price(const Task *task) {
  return (task->mission->goal == LANDER_SOONEST ? SOONEST_FUEL_WEIGHT : 1) /
         task->physics.fuel_flow;
}

static void cost_goal(LegCost *leg_cost) {
  const Task *task = leg_cost->task;
  leg_cost->total += fuel_price(task) * (leg_cost->near->state[FUEL] - leg_cost->far->state[FUEL]);
  if (leg_cost->curve)
    add_curve(leg_cost->curve, fuel_price(task), 0, (Slope[]){{FUEL, 1}, {FAR_END + FUEL, -1}}, 2);
  if (task->mission->goal != LANDER_SOONEST)
    return;
  /* Distance counts in seconds at a speed typical of the flight, with its corner rounded off. */
  double price = 1 / (fabs(task->mission->start.velocity.x) / 4 + 5);
  double corner = leg_cost->near->seconds * task->mission->limits.horizontal_speed / 4;
  double run = leg_cost->far->state[AT_X] - leg_cost->near->state[AT_X];
  double length = sqrt(run * run + corner * corner);
  leg_cost->total += price * (length - corner);
  if (leg_cost->curve)
    add_curve(leg_cost->curve, price * run / length, price * corner / (length * length),
              (Slope[]){{AT_X, -1}, {FAR_END + AT_X, 1}}, 2);
}

static void cost_supplies(LegCost *leg_cost) {
  const Task *task = leg_cost->task;
  const Costing *costing = leg_cost->costing;
  static const double RANGE_S = 5;
  double seconds = costing->fixed_seconds + costing->free_seconds * leg_cost->near->state[STRETCH];
  if (!task->exact)
    BARRIER(leg_cost, 0.98 * task->seconds_left - seconds, RANGE_S, LANDING_WEIGHT,
            {STRETCH, -costing->free_seconds});
  if (task->mission->goal == LANDER_SOONEST)
    BARRIER(leg_cost, leg_cost->far->state[FUEL] - FUEL_RESERVE * task->start.fuel,
            RANGE_S * task->physics.fuel_flow, LANDING_WEIGHT, {FAR_END + FUEL, 1});
}

double lander_cost_of_leg(Costing *costing, const Plan *plan, int leg, LegCurve *curve) {
  LegCost leg_cost = {
      costing, costing->task, &plan->knots[leg], &plan->knots[leg + 1], &costing->limits[leg],
      0,       curve};
  Vec virtual_force = {leg_cost.near->input[VIRTUAL_X], leg_cost.near->input[VIRTUAL_Y]};
  leg_cost.total =
      costing->virtual_price * leg_cost.near->seconds * vec_dot(virtual_force, virtual_force) / 2;
  cost_goal(&leg_cost);
  cost_controls(&leg_cost);
  if (leg + 1 < plan->legs) {
    cost_ground(&leg_cost);
    cost_bounds(&leg_cost);
    return leg_cost.total;
  }
  if (costing->task->mission->whole_numbers)
    cost_exact_touchdown(&leg_cost, plan->pad);
  else
    cost_gentle_touchdown(&leg_cost, plan->pad);
  cost_supplies(&leg_cost);
  return leg_cost.total;
}

double lander_cost_of_plan(Costing *costing, const Plan *plan) {
  double total = 0;
  for (int leg = 0; leg < plan->legs && total < INFINITY; leg++)
    total += lander_cost_of_leg(costing, plan, leg, NULL);
  return total;
}

double lander_cost_touchdown_seconds(const Task *task) {
  double step = lander_step_seconds(task->mission);
  return task->mission->whole_numbers ? step : 3 * step;
}

/* Unless the game is known exactly, the turn upright is unhurried, so that it matters little
 * between which two steps the touchdown begins. */
static double tilt_limit(const Task *task, double to_go) {
  static const double SLIVER = 0.02; /* leaves the barrier some room at a limit of 0 */
  const LanderMission *mission = task->mission;
  double step = lander_step_seconds(mission);
  if (mission->whole_numbers)
    return to_go < step / 2 ? floor(mission->limits.tilt) + SLIVER : INFINITY;
  double rate = greater(LAST_TURN_RATE, LAST_TURN_A_STEP / step);
  return mission->limits.tilt / 2 + SLIVER +
         rate * greater(to_go - lander_cost_touchdown_seconds(task), 0);
}

static LegLimits limits_at(const Task *task, double height, double elapsed, double to_go) {
  const LanderPhysics *physics = &task->physics;
  const LanderLimits *landing = &task->mission->limits;
  bool known = task->mission->whole_numbers;
  double gusts = GUST_SPEED_PRODUCT * physics->drag / physics->thrust;
  double reserve = known ? 0 : lesser(CALM_RESERVE + gusts, MOST_RESERVE);
  double growth = lesser(elapsed / MARGIN_GROWTH_S, 1);
  /* The clearance narrows to nothing at the pad, more steeply than any plan descends to it; and
   * at a low start to half of what there is, plus a gentle climb. */
  double clearance = (CALM_CLEARANCE + CLEARANCE_PER_RESERVE * reserve) * (0.5 + 0.5 * growth);
  clearance = lesser(clearance, 0.15 * to_go * (landing->vertical_speed + to_go));
  clearance = lesser(clearance, 0.5 * height + 0.1 * elapsed * elapsed);
  return (LegLimits){.clearance = task->exact ? 0 : clearance,
                     .most_throttle = 1 - reserve * growth,
                     .most_tilt = lesser(tilt_limit(task, to_go), physics->most_tilt),
                     .rate_share = known ? 1 : 1 - RATE_RESERVE * growth * growth};
}

void lander_cost_prepare(Costing *costing, const Task *task, const Plan *plan, double softness) {
  costing->task = task;
  costing->softness = softness;
  costing->stiffening = 1;
  costing->edges_seen = 0;
  /* The less thrust a rocket has to spare, the more a virtual force is worth to it. */
  double spare = 1 - task->physics.gravity / lander_full_push(&task->physics, task->start.fuel);
  costing->virtual_price = VIRTUAL_PRICE / (softness * clamp(spare, 0.05, 0.5));
  costing->fixed_seconds = costing->free_seconds = 0;
  Vec start = task->start.position;
  double height = start.y - lander_ground_below(&task->mission->ground, start);
  double total = lander_plan_seconds(plan);
  for (int leg = 0; leg < plan->legs; leg++) {
    const Knot *knot = &plan->knots[leg];
    *(knot->fixed ? &costing->fixed_seconds : &costing->free_seconds) += knot->seconds;
    double elapsed = costing->fixed_seconds + costing->free_seconds;
    costing->limits[leg] = limits_at(task, height, elapsed, total - elapsed);
  }
}
