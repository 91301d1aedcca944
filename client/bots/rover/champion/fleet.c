#include "client/bots/rover/champion/fleet.h"

#include "client/bots/rover/champion/hazards.h"

void fleet_place(Fleet *fleet, const Course *course, const Pose *pose) {
  fleet->motion = motion_at(pose);
  fleet->cost = lanes_of(pose->cost);
  fleet->capture = lanes_of(pose->capture);
  fleet->ended = lanes_of(pose->ended) > 0;
  for (int i = 0; i < course->forecast->hunter_count; i++)
    fleet->hunters[i] = chasers_at(&pose->hunters[i]);
}

void fleet_read(const Fleet *fleet, const Course *course, int lane, Pose *pose) {
  pose->x = fleet->motion.x[lane];
  pose->y = fleet->motion.y[lane];
  pose->cosine = fleet->motion.cosine[lane];
  pose->sine = fleet->motion.sine[lane];
  pose->heading = fleet->motion.heading[lane];
  pose->turn_rate = fleet->motion.turn_rate[lane];
  pose->speed = fleet->motion.speed[lane];
  pose->cost = fleet->cost[lane];
  pose->capture = fleet->capture[lane];
  pose->ended = fleet->ended[lane];
  for (int i = 0; i < course->forecast->hunter_count; i++)
    pose->hunters[i] = chasers_pose(&fleet->hunters[i], lane);
}

void fleet_advance(Fleet *fleets, const Moves *moves, int count, const Course *course, int step) {
  /* A step is one long chain of dependent arithmetic: the processor overlaps those of a batch. */
  Stride strides[FLEET_BATCH];
  for (int i = 0; i < count; i++)
    strides[i] = motion_step(&fleets[i].motion, &course->handling, moves[i], fleets[i].ended);
  for (int i = 0; i < count; i++)
    hazards_meet(&fleets[i], &strides[i], course, step);
}

Lanes fleet_value(const Fleet *fleet, const Course *course, int steps) {
  Lanes distance = {0};
  Lanes way_x = {0};
  Lanes way_y = {0};
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (fleet->ended[lane])
      continue;
    Bearing bearing = homing_bearing(course->homing, course->ground,
                                     (Vec){fleet->motion.x[lane], fleet->motion.y[lane]});
    distance[lane] = bearing.distance;
    way_x[lane] = bearing.ahead_x;
    way_y[lane] = bearing.ahead_y;
  }
  Lanes time = (float)steps * PLAN_STEP_S +
               handling_time_home(&course->handling, &fleet->motion, distance, way_x, way_y);
  return fleet->cost + lanes_where(~fleet->ended, time);
}

void fleet_make_move(Fleet *fleet, Plan *plan, const Course *course, int step) {
  Moves moves = moves_of(plan->moves[step]);
  if (!fleet->ended[0])
    fleet_advance(fleet, &moves, 1, course, step);
  fleet_read(fleet, course, 0, &plan->poses[step + 1]);
}

void fleet_follow(Plan *plan, const Course *course, int first_step) {
  Fleet fleet;
  fleet_place(&fleet, course, &plan->poses[first_step]);
  for (int step = first_step; step < plan->steps; step++)
    fleet_make_move(&fleet, plan, course, step);
  plan->value = fleet_value(&fleet, course, plan->steps)[0];
}

void fleet_extend(Plan *plan, const Course *course, int first_step) {
  plan->steps = course->steps;
  first_step = first_step < plan->steps ? first_step : plan->steps;
  Fleet fleet;
  fleet_place(&fleet, course, &plan->poses[first_step]);
  for (int step = first_step; step < plan->steps; step++) {
    const Pose *pose = &plan->poses[step];
    plan->moves[step] =
        (Move){pose->ended ? pose->heading : fleet_homeward(course, pose), FULL_SPEED};
    fleet_make_move(&fleet, plan, course, step);
  }
  plan->value = fleet_value(&fleet, course, plan->steps)[0];
}

float fleet_homeward(const Course *course, const Pose *pose) {
  Bearing way = homing_bearing(course->homing, course->ground, (Vec){pose->x, pose->y});
  return pose->heading + atan2f(pose->cosine * way.y - pose->sine * way.x,
                                pose->cosine * way.x + pose->sine * way.y);
}
