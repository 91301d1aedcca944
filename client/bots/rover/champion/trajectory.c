#include "client/bots/rover/champion/trajectory.h"

#include "client/bots/rover/champion/hazards.h"

/* A barrier costs its weight over the gap beyond the margin, and nothing from its reach on. Below
 * the knee it goes on as a parabola, so that it also leads out of an obstacle. */
static const float BARRIER_WEIGHT = 2e-4F, BARRIER_REACH = 1, BARRIER_KNEE = 0.042F;
/* Below this speed steps keep their durations even if they are elastic, as a rover at rest must. */
static const float CREEPING_SPEED = 2;
static const float BLIND_COST_SPAN = 0.5F, BLIND_COST_REACH = 2; /* m/s */

typedef struct Barrier {
  Lanes cost, slope, curve;
} Barrier;

static inline Barrier barrier_at(Lanes gap) {
  const float per_reach = 1 / BARRIER_REACH;
  Lanes bounded = lanes_clamp(gap, BARRIER_KNEE, BARRIER_REACH);
  Lanes inverse = 1 / bounded;
  Lanes below = lanes_min(gap - BARRIER_KNEE, lanes_of(0));
  Lanes cost = BARRIER_WEIGHT * (inverse - 2 * per_reach + bounded * (per_reach * per_reach));
  Lanes slope = BARRIER_WEIGHT * (per_reach * per_reach - inverse * inverse);
  Lanes curve = 2 * BARRIER_WEIGHT * inverse * inverse * inverse;
  return (Barrier){cost + below * (slope + curve * below / 2), slope + curve * below, curve};
}

Motion trajectory_motion(const Trajectory *trajectory, int step) {
  const Motion *all = &trajectory->knots[step].motion;
  int lane = trajectory->lane;
  return (Motion){lanes_of(all->x[lane]),       lanes_of(all->y[lane]),
                  lanes_of(all->cosine[lane]),  lanes_of(all->sine[lane]),
                  lanes_of(all->heading[lane]), lanes_of(all->turn_rate[lane]),
                  lanes_of(all->speed[lane])};
}

void trajectory_review(Trajectory *trajectory) {
  const Problem *problem = trajectory->problem;
  int lane = trajectory->lane;
  Vec place = {0};
  for (int step = trajectory->first; step < trajectory->end; step++) {
    const Knot *knot = &trajectory->knots[step];
    trajectory->unseen_ahead[step] =
        knot[1].motion.speed[lane] > problem->risk->free_speed - BLIND_COST_REACH &&
        (problem->revealing[step] ||
         !problem->ground->seen[hazards_cells(problem->ground, &knot->stride)[lane]]);
    place = (Vec){knot[1].motion.x[lane], knot[1].motion.y[lane]};
    if (vec_dot(place, place) < ROVER_HOME_RADIUS * ROVER_HOME_RADIUS) {
      trajectory->arrives = true;
      trajectory->end = step + 1;
    }
  }
  trajectory->bearing = distance_field_bearing(problem->distances, problem->ground, place);
}

Lanes trajectory_step_cost(const Trajectory *trajectory, const Knot *knot, int step) {
  const Problem *problem = trajectory->problem;
  const Ground *ground = problem->ground;
  const Stride *stride = &knot->stride;
  /* Counted from the usual duration, so that the sum stays small and exact. */
  Lanes cost = knot->seconds - PLAN_STEP_S;
  if (trajectory->unseen_ahead[step])
    cost += stride->length * hazards_blind_costs(problem, knot[1].motion.speed);
  Lanes margin = hazards_margin(problem, &knot[1].motion, step);
  Lanes to_edge = hazards_edge_clearance(ground, &knot[1].motion) - margin;
  if (lanes_any(to_edge < BARRIER_REACH))
    cost += barrier_at(to_edge).cost;
  LaneMask cells = hazards_cells(ground, stride);
  Lanes per_length_squared = 1 / (stride->length * stride->length + 1e-9F);
  LaneMask done = {0};
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (done[lane])
      continue;
    LaneMask here = cells == cells[lane];
    done |= here;
    for (uint32_t i = ground->first_disc[cells[lane]]; i; i = ground->discs[i].next) {
      const Disc *disc = &ground->discs[i];
      Lanes gap = hazards_clearance(stride, disc, per_length_squared) -
                  margin * hazards_margin_share(disc->crater);
      if (lanes_any(gap < BARRIER_REACH))
        cost += lanes_where(here, barrier_at(gap).cost);
    }
  }
  return cost;
}

Lanes trajectory_end_cost(const Trajectory *trajectory, const Motion *motion) {
  Motion end = trajectory_motion(trajectory, trajectory->end);
  if (trajectory->arrives)
    return lanes_sqrt(motion->x * motion->x + motion->y * motion->y) / (end.speed + 1) +
           hazards_grazing_s(lanes_abs(motion->x * motion->sine - motion->y * motion->cosine));
  Bearing way = trajectory->bearing;
  Lanes distance = way.distance - way.x * (motion->x - end.x) - way.y * (motion->y - end.y);
  return handling_time_home(&trajectory->problem->handling, motion, distance, lanes_of(way.ahead_x),
                            lanes_of(way.ahead_y));
}

/* `costs` lie a span below, at, and a span above a point. */
static float slope_of(Lanes costs, float span) {
  return (costs[2] - costs[0]) / (2 * span);
}

static float curve_of(Lanes costs, float span) {
  return (float)greater((costs[0] - 2 * costs[1] + costs[2]) / (span * span), 0);
}

Quadratic trajectory_end_model(const Trajectory *trajectory) {
  static const float spans[DDP_STATES] = {0.2F, 0.2F, 0.05F, 0.05F, 0.2F};
  Quadratic model = {0};
  for (int i = 0; i < DDP_STATES; i++) {
    Motion motion = trajectory_motion(trajectory, trajectory->end);
    Lanes *states[DDP_STATES] = {&motion.x, &motion.y, &motion.heading, &motion.turn_rate,
                                 &motion.speed};
    Lanes change = spans[i] * (Lanes){-1, 0, 1};
    *states[i] += change;
    if (i == DDP_HEADING)
      motion_turn(&motion, change);
    Lanes costs = trajectory_end_cost(trajectory, &motion);
    model.slope.by[i] = slope_of(costs, spans[i]);
    model.curves[i].by[i] = curve_of(costs, spans[i]);
  }
  return model;
}

/* The gradient of how far along `axis` the point at that share of the chord lies. */
static inline Gradient place_along(const StepModel *motion, double share, Vec axis) {
  Gradient place = {{(float)axis.x, (float)axis.y}};
  gradient_add(&place, (float)(share * vec_dot(motion->way, axis)), &motion->stretch);
  gradient_add(&place, (float)(share * motion->length * vec_cross(motion->way, axis)),
               &motion->angle);
  return place;
}

/* The derivatives of motion_glide(). */
static void model_motion(const Trajectory *trajectory, int step, StepModel *motion) {
  const Handling *handling = &trajectory->problem->handling;
  const Knot *knot = &trajectory->knots[step];
  const Stride *stride = &knot->stride;
  int lane = trajectory->lane;
  float seconds = knot->seconds[lane];
  float rate = knot->motion.turn_rate[lane];
  float steer = knot->controls[0][lane];
  float speed = knot[1].motion.speed[lane];
  float chord_s = seconds * handling->chord_s / PLAN_STEP_S;
  float turning_s = seconds * (1 - handling->lag_s / PLAN_STEP_S);
  float length = motion->length = stride->length[lane];
  motion->from = (Vec){stride->x[lane], stride->y[lane]};
  motion->way = length > 1e-4F ? (Vec){stride->move_x[lane] / length, stride->move_y[lane] / length}
                               : (Vec){knot->motion.cosine[lane], knot->motion.sine[lane]};
  float pace = trajectory->elastic ? speed / (speed * speed + CREEPING_SPEED * CREEPING_SPEED) : 0;
  motion->seconds = (Gradient){
      {-pace * (float)motion->way.x, -pace * (float)motion->way.y, [DDP_SPEED] = -pace * seconds}};
  motion->angle =
      (Gradient){{[DDP_HEADING] = 1, [DDP_RATE] = seconds / 2, [DDP_STEER] = seconds * chord_s}};
  motion->stretch = (Gradient){{[DDP_SPEED] = seconds, [DDP_THRUST] = seconds * seconds / 2}};
  Gradient *next = motion->next;
  next[DDP_HEADING] =
      (Gradient){{[DDP_HEADING] = 1, [DDP_RATE] = seconds, [DDP_STEER] = seconds * turning_s}};
  next[DDP_RATE] = (Gradient){{[DDP_RATE] = 1, [DDP_STEER] = seconds}};
  next[DDP_SPEED] = (Gradient){{[DDP_SPEED] = 1, [DDP_THRUST] = seconds}};
  gradient_add(&motion->angle, rate / 2 + 2 * steer * chord_s, &motion->seconds);
  gradient_add(&motion->stretch, speed, &motion->seconds);
  gradient_add(&next[DDP_HEADING], rate + 2 * steer * turning_s, &motion->seconds);
  gradient_add(&next[DDP_RATE], steer, &motion->seconds);
  gradient_add(&next[DDP_SPEED], knot->controls[1][lane], &motion->seconds);
  next[DDP_X] = place_along(motion, 1, (Vec){1, 0});
  next[DDP_Y] = place_along(motion, 1, (Vec){0, 1});
}

/* `margins` are those at the step's speed, and at 1 m/s more. */
static void add_barrier(Quadratic *model, const StepModel *motion, double share, Vec outward,
                        double clearance, Lanes margins) {
  if (clearance - margins[0] >= BARRIER_REACH)
    return;
  Gradient gap = place_along(motion, share, outward);
  gap.by[DDP_SPEED] -= margins[1] - margins[0];
  Barrier barrier = barrier_at((float)clearance - margins);
  ddp_add_cost(model, &gap, barrier.slope[0], barrier.curve[0]);
}

static void add_obstacles(const Trajectory *trajectory, int step, const StepModel *motion,
                          Quadratic *model) {
  const Ground *ground = trajectory->problem->ground;
  Motion after = trajectory_motion(trajectory, step + 1);
  after.speed += (Lanes){0, 1};
  Lanes margins = hazards_margin(trajectory->problem, &after, step);
  Vec inward = ground->limit.x - fabsf(after.x[0]) < ground->limit.y - fabsf(after.y[0])
                   ? (Vec){-copysignf(1, after.x[0]), 0}
                   : (Vec){0, -copysignf(1, after.y[0])};
  add_barrier(model, motion, 1, inward, hazards_edge_clearance(ground, &after)[0], margins);
  int cell = hazards_cells(ground, &trajectory->knots[step].stride)[trajectory->lane];
  for (uint32_t i = ground->first_disc[cell]; i; i = ground->discs[i].next) {
    const Disc *disc = &ground->discs[i];
    Vec offset = vec_sub(motion->from, (Vec){disc->x, disc->y});
    double ahead = clamp(-vec_dot(offset, motion->way), 0, motion->length);
    offset = vec_along(offset, motion->way, ahead);
    double distance = vec_length(offset) + 1e-9;
    add_barrier(model, motion, ahead / (motion->length + 1e-9), vec_scale(offset, 1 / distance),
                distance - disc->radius, margins * hazards_margin_share(disc->crater));
  }
}

static void add_blind_cost(const Trajectory *trajectory, int step, const StepModel *motion,
                           Quadratic *model) {
  float speed = trajectory->knots[step + 1].motion.speed[trajectory->lane];
  Lanes costs =
      hazards_blind_costs(trajectory->problem, speed + BLIND_COST_SPAN * (Lanes){-1, 0, 1});
  gradient_add(&model->slope, costs[1], &motion->stretch);
  ddp_add_cost(model, &motion->next[DDP_SPEED], motion->length * slope_of(costs, BLIND_COST_SPAN),
               motion->length * curve_of(costs, BLIND_COST_SPAN));
}

void trajectory_step_model(const Trajectory *trajectory, int step, const Quadratic *later,
                           StepModel *motion, Quadratic *model) {
  model_motion(trajectory, step, motion);
  ddp_pull_back(later, motion->next, model);
  gradient_add(&model->slope, 1, &motion->seconds);
  /* Two curvatures of the motion matter: a turned chord reaches less far, and time is 1 / speed. */
  const float *slope = later->slope.by;
  float pull = (float)fabs(vec_dot((Vec){slope[DDP_X], slope[DDP_Y]}, motion->way));
  ddp_add_cost(model, &motion->angle, 0, pull * motion->length);
  model->curves[DDP_SPEED].by[DDP_SPEED] -= 2 * pull * motion->seconds.by[DDP_SPEED];
  add_obstacles(trajectory, step, motion, model);
  if (trajectory->unseen_ahead[step])
    add_blind_cost(trajectory, step, motion, model);
}
