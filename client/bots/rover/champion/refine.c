#include "client/bots/rover/champion/refine.h"

#include "client/bots/rover/champion/hazards.h"
#include "client/bots/rover/champion/trajectory.h"

/* The last rounds keep the plan's regular steps. They mend the errors that come from sampling steps
 * of free duration at regular times. */
enum { LEAST_REGULAR_ROUNDS = 3, ROUNDS_PER_REGULAR = 4 };
static const float SHORTEST_STEP_S = 0.02F, LONGEST_STEP_S = 0.3F;
/* Each lane tries a share of a round's changes. The one that does best scales the damping. */
static const Lanes SHARES = {1, 0.4F, 0.12F, 0}, DAMPING_FACTORS = {0.3F, 0.8F, 2, 8};
static const float FIRST_DAMPING = 0.01F, LEAST_DAMPING = 1e-6F;
/* Of the damping, for a change by a hard turn, by 1 m/s, and by each control's full strength. */
static const float RATE_WEIGHT = 10, SPEED_WEIGHT = 0.2F, STEER_WEIGHT = 4, THRUST_WEIGHT = 0.5F;
static const float LEAST_GAIN_S = 2e-4F; /* for which another round is worth while */
static const float FULL_SPEED_TOLERANCE = 0.002F;

/* How a step answers a change of its state. */
typedef struct StepRules {
  ControlRule controls[DDP_CONTROLS];
  Gradient seconds;
} StepRules;

static inline void control_ranges(const Handling *handling, const Motion *motion, Lanes seconds,
                                  Range ranges[DDP_CONTROLS]) {
  Lanes per_second = 1 / seconds;
  Range speeds = handling_speeds(handling, motion->speed);
  ranges[0] = (Range){lanes_max(lanes_of(-handling->rot_accel),
                                (-handling->hard_turn - motion->turn_rate) * per_second),
                      lanes_min(lanes_of(handling->rot_accel),
                                (handling->hard_turn - motion->turn_rate) * per_second)};
  ranges[1] = (Range){
      lanes_max((speeds.low - motion->speed) * (1 / PLAN_STEP_S), -motion->speed * per_second),
      (speeds.high - motion->speed) * (1 / PLAN_STEP_S)};
}

static void find_limits(const Trajectory *trajectory, int step,
                        ControlLimits limits[DDP_CONTROLS]) {
  const float spans[DDP_CONTROLS] = {0.01F, 0.2F};
  const Knot *knot = &trajectory->knots[step];
  int lane = trajectory->lane;
  Motion before = {.turn_rate = knot->motion.turn_rate[lane] + (Lanes){0, spans[0]},
                   .speed = knot->motion.speed[lane] + (Lanes){0, spans[1]}};
  Range ranges[DDP_CONTROLS];
  control_ranges(&trajectory->problem->handling, &before, lanes_of(knot->seconds[lane]), ranges);
  for (int i = 0; i < DDP_CONTROLS; i++) {
    Range range = ranges[i];
    float now = knot->controls[i][lane];
    limits[i] = (ControlLimits){range.low[0] - now, range.high[0] - now,
                                (range.low[1] - range.low[0]) / spans[i],
                                (range.high[1] - range.high[0]) / spans[i]};
  }
}

static void find_rules(const Trajectory *trajectory, float damping, StepRules *rules) {
  const Handling *handling = &trajectory->problem->handling;
  float on_rate = damping * RATE_WEIGHT / (handling->hard_turn * handling->hard_turn);
  float on_steer = damping * STEER_WEIGHT / (handling->rot_accel * handling->rot_accel);
  float on_thrust = damping * THRUST_WEIGHT / (handling->accel * handling->accel);
  Quadratic later = trajectory_end_model(trajectory);
  for (int step = trajectory->end - 1; step >= trajectory->first; step--) {
    later.curves[DDP_RATE].by[DDP_RATE] += on_rate;
    later.curves[DDP_SPEED].by[DDP_SPEED] += damping * SPEED_WEIGHT;
    StepModel motion;
    Quadratic model;
    trajectory_step_model(trajectory, step, &later, &motion, &model);
    model.curves[DDP_STEER].by[DDP_STEER] += on_steer;
    model.curves[DDP_THRUST].by[DDP_THRUST] += on_thrust;
    ControlLimits limits[DDP_CONTROLS];
    find_limits(trajectory, step, limits);
    ddp_solve(&model, limits, rules[step].controls, &later);
    rules[step].seconds = motion.seconds;
  }
}

static inline Lanes answer(const float *gains, const Lanes *off) {
  return gains[0] * off[0] + gains[1] * off[1] + gains[2] * off[2] +
         (gains[3] * off[3] + gains[4] * off[4]);
}

/* Fills `trials` by following the rules, and gives each lane's cost. */
static Lanes try_rules(const Trajectory *trajectory, const StepRules *rules, Knot *trials) {
  const Handling *handling = &trajectory->problem->handling;
  int lane = trajectory->lane;
  Lanes cost = {0};
  trials[trajectory->first] = trajectory->knots[trajectory->first];
  for (int step = trajectory->first; step < trajectory->end; step++) {
    const Knot *old = &trajectory->knots[step];
    Knot *knot = &trials[step];
    const Motion *now = &knot->motion;
    Lanes off[DDP_STATES] = {now->x - old->motion.x[lane], now->y - old->motion.y[lane],
                             now->heading - old->motion.heading[lane],
                             now->turn_rate - old->motion.turn_rate[lane],
                             now->speed - old->motion.speed[lane]};
    knot->seconds = lanes_clamp(old->seconds[lane] + answer(rules[step].seconds.by, off),
                                SHORTEST_STEP_S, LONGEST_STEP_S);
    Range ranges[DDP_CONTROLS];
    control_ranges(handling, now, knot->seconds, ranges);
    for (int i = 0; i < DDP_CONTROLS; i++) {
      const ControlRule *rule = &rules[step].controls[i];
      knot->controls[i] = range_clamp(ranges[i], old->controls[i][lane] + SHARES * rule->change +
                                                     answer(rule->gains, off));
    }
    knot[1].motion = *now;
    knot->stride =
        motion_glide(&knot[1].motion, handling, now->turn_rate + knot->controls[0] * knot->seconds,
                     now->speed + knot->controls[1] * knot->seconds, knot->seconds, (LaneMask){0});
    cost += trajectory_step_cost(trajectory, knot, step);
  }
  return cost + trajectory_end_cost(trajectory, &trials[trajectory->end].motion);
}

/* Makes the plan's moves straight through any obstacles. */
static void read_plan(Trajectory *trajectory, const Plan *plan) {
  trajectory->knots[trajectory->first] =
      (Knot){.motion = motion_at(&plan->poses[trajectory->first])};
  for (int step = trajectory->first; step < trajectory->end; step++) {
    Knot *knot = &trajectory->knots[step];
    knot[1].motion = knot->motion;
    knot->stride = motion_step(&knot[1].motion, &trajectory->problem->handling,
                               moves_of(plan->moves[step]), (LaneMask){0});
    knot->seconds = lanes_of(PLAN_STEP_S);
    knot->controls[0] = (knot[1].motion.turn_rate - knot->motion.turn_rate) * (1 / PLAN_STEP_S);
    knot->controls[1] = (knot[1].motion.speed - knot->motion.speed) * (1 / PLAN_STEP_S);
  }
}

/* The move that leads from `speed` to where the trajectory is, `seconds` into a step. */
static Move move_to(const Trajectory *trajectory, int step, float seconds, Lanes *speed) {
  const Handling *handling = &trajectory->problem->handling;
  const Lanes *controls = trajectory->knots[step].controls;
  Motion aim = trajectory_motion(trajectory, step);
  motion_glide(&aim, handling, aim.turn_rate + controls[0][trajectory->lane] * seconds,
               aim.speed + controls[1][trajectory->lane] * seconds, lanes_of(seconds),
               (LaneMask){0});
  Range speeds = handling_speeds(handling, *speed);
  bool full = aim.speed[0] > speeds.high[0] - FULL_SPEED_TOLERANCE;
  *speed = full ? speeds.high : range_clamp(speeds, aim.speed);
  return (Move){handling_settled(handling, aim.heading, aim.turn_rate)[0],
                full ? FULL_SPEED : aim.speed[0]};
}

/* Samples the trajectory at the plan's regular steps. */
static void write_plan(const Trajectory *trajectory, Plan *plan) {
  const float rounding_s = 1e-3F;
  int steps = trajectory->first;
  float seconds = PLAN_STEP_S; /* from a knot to the end of the plan's next step */
  Lanes speed = lanes_of(plan->poses[steps].speed);
  for (int step = trajectory->first; step < trajectory->end; step++) {
    float duration = trajectory->knots[step].seconds[trajectory->lane];
    while (seconds <= duration + rounding_s && steps < PLAN_STEP_LIMIT) {
      plan->moves[steps++] = move_to(trajectory, step, seconds, &speed);
      seconds += PLAN_STEP_S;
    }
    seconds -= duration;
  }
  if (!trajectory->arrives || steps > plan->steps)
    plan->steps = steps > FORECAST_STEPS ? steps : FORECAST_STEPS + 1;
  for (int step = steps ? steps : 1; step < plan->steps; step++)
    plan->moves[step] = plan->moves[step - 1];
}

static void descend(Plan *plan, const Problem *problem, int first, int rounds, bool elastic) {
  Knot knots[2][PLAN_STEP_LIMIT + 1];
  StepRules rules[PLAN_STEP_LIMIT];
  Trajectory trajectory = {problem, knots[0], .first = first, .end = plan->steps,
                           .elastic = elastic};
  float damping = FIRST_DAMPING;
  read_plan(&trajectory, plan);
  for (int round = 0; round < rounds; round++) {
    const int unchanged = LANE_COUNT - 1;
    Knot *trials = knots[trajectory.knots == knots[0]];
    trajectory_review(&trajectory);
    find_rules(&trajectory, damping, rules);
    Lanes costs = try_rules(&trajectory, rules, trials);
    int best = unchanged;
    for (int lane = 0; lane < unchanged; lane++)
      best = costs[lane] < costs[best] ? lane : best;
    damping = fmaxf(damping * DAMPING_FACTORS[best], LEAST_DAMPING);
    if (best != unchanged) {
      trajectory.knots = trials;
      trajectory.lane = best;
    }
    if (fabsf(costs[unchanged] - costs[0]) < LEAST_GAIN_S)
      break;
  }
  write_plan(&trajectory, plan);
}

void refine_plan(Plan *plan, const Problem *problem, int first, int rounds) {
  if (first >= plan->steps || plan->poses[first].ended)
    return;
  int regular = (int)greater(rounds / (double)ROUNDS_PER_REGULAR, LEAST_REGULAR_ROUNDS);
  if (rounds > regular)
    descend(plan, problem, first, rounds - regular, true);
  descend(plan, problem, first, regular, false);
  rollout_follow(plan, problem, first);
}
