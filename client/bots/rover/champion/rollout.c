#include "client/bots/rover/champion/rollout.h"

#include "client/bots/rover/champion/hazards.h"

void rollout_place(Rollout *rollout, const Problem *problem, const Pose *pose) {
  rollout->motion = motion_at(pose);
  rollout->cost = lanes_of(pose->cost);
  rollout->capture = lanes_of(pose->capture);
  rollout->ended = lanes_of(pose->ended) > 0;
  for (int i = 0; i < problem->forecast->hunter_count; i++)
    rollout->hunters[i] = chasers_at(&pose->hunters[i]);
}

void rollout_read(const Rollout *rollout, const Problem *problem, int lane, Pose *pose) {
  pose->x = rollout->motion.x[lane];
  pose->y = rollout->motion.y[lane];
  pose->cosine = rollout->motion.cosine[lane];
  pose->sine = rollout->motion.sine[lane];
  pose->heading = rollout->motion.heading[lane];
  pose->turn_rate = rollout->motion.turn_rate[lane];
  pose->speed = rollout->motion.speed[lane];
  pose->cost = rollout->cost[lane];
  pose->capture = rollout->capture[lane];
  pose->ended = rollout->ended[lane];
  for (int i = 0; i < problem->forecast->hunter_count; i++)
    pose->hunters[i] = chasers_pose(&rollout->hunters[i], lane);
}

void rollout_advance(Rollout *rollouts, const Moves *moves, int count, const Problem *problem,
                     int step) {
  /* A step is one long chain of dependent arithmetic: the processor overlaps those of a batch. */
  Stride strides[ROLLOUT_BATCH];
  for (int i = 0; i < count; i++)
    strides[i] = motion_step(&rollouts[i].motion, &problem->handling, moves[i], rollouts[i].ended);
  for (int i = 0; i < count; i++)
    hazards_meet(&rollouts[i], &strides[i], problem, step);
}

Lanes rollout_value(const Rollout *rollout, const Problem *problem, int steps) {
  Lanes distance = {0};
  Lanes way_x = {0};
  Lanes way_y = {0};
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (rollout->ended[lane])
      continue;
    Bearing bearing =
        distance_field_bearing(problem->distances, problem->ground,
                               (Vec){rollout->motion.x[lane], rollout->motion.y[lane]});
    distance[lane] = bearing.distance;
    way_x[lane] = bearing.ahead_x;
    way_y[lane] = bearing.ahead_y;
  }
  Lanes time = (float)steps * PLAN_STEP_S +
               handling_time_home(&problem->handling, &rollout->motion, distance, way_x, way_y);
  return rollout->cost + lanes_where(~rollout->ended, time);
}

void rollout_make_move(Rollout *rollout, Plan *plan, const Problem *problem, int step) {
  Moves moves = moves_of(plan->moves[step]);
  if (!rollout->ended[0])
    rollout_advance(rollout, &moves, 1, problem, step);
  rollout_read(rollout, problem, 0, &plan->poses[step + 1]);
}

void rollout_follow(Plan *plan, const Problem *problem, int first_step) {
  Rollout rollout;
  rollout_place(&rollout, problem, &plan->poses[first_step]);
  for (int step = first_step; step < plan->steps; step++)
    rollout_make_move(&rollout, plan, problem, step);
  plan->value = rollout_value(&rollout, problem, plan->steps)[0];
}

void rollout_extend(Plan *plan, const Problem *problem, int first_step) {
  plan->steps = problem->steps;
  first_step = first_step < plan->steps ? first_step : plan->steps;
  Rollout rollout;
  rollout_place(&rollout, problem, &plan->poses[first_step]);
  for (int step = first_step; step < plan->steps; step++) {
    const Pose *pose = &plan->poses[step];
    plan->moves[step] =
        (Move){pose->ended ? pose->heading : rollout_homeward(problem, pose), FULL_SPEED};
    rollout_make_move(&rollout, plan, problem, step);
  }
  plan->value = rollout_value(&rollout, problem, plan->steps)[0];
}

float rollout_homeward(const Problem *problem, const Pose *pose) {
  Bearing way =
      distance_field_bearing(problem->distances, problem->ground, (Vec){pose->x, pose->y});
  return pose->heading + atan2f(pose->cosine * way.y - pose->sine * way.x,
                                pose->cosine * way.x + pose->sine * way.y);
}
