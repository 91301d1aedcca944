/* The rally's physics in long steps. The server's ticks are summed, and contacts are found along
 * each step's straight line. */
#pragma once

#include "client/bots/rally/state.h"

/* Below this speed a rover keeps its heading in a collision. */
static const float LEAST_HEADED_SPEED = 0.1F;
static const float SERVER_TICK_S = 0.01F, BOUNCE_GAP = 0.1F;
static const float PASS_MARGIN = 0.1F; /* by which an own rover must be within a beacon */

/* Sets `move`, but leaves the position to motion_finish(). */
LANES_INLINE void motion_drive(const RaceScene *scene, RoverLanes *runner, Lanes wanted_rate,
                               Lanes pedal, float now_s, float step_s) {
  Lanes seconds = lanes_clamp(now_s + step_s - runner->frozen_s, 0, step_s);
  Lanes most = seconds * scene->rot_accel;
  Lanes change = lanes_min(lanes_max(wanted_rate - runner->turn_rate, -most), most);
  Lanes lag_s = lanes_abs(change) * (0.5F / scene->rot_accel) - SERVER_TICK_S / 2;
  runner->turn_rate += change;
  Lanes angle = runner->turn_rate * seconds - change * lag_s;
  Lanes square = angle * angle;
  Lanes cosine = 1 + square * (-1.0F / 2 + square * (1.0F / 24));
  Lanes sine = angle * (1 + square * (-1.0F / 6));
  LaneVec from = runner->facing;
  runner->facing = (LaneVec){from.x * cosine - from.y * sine, from.x * sine + from.y * cosine};

  Lanes thrust =
      lanes_min(pedal * scene->brake, lanes_of(0)) + lanes_positive(pedal * scene->accel);
  Lanes speed = runner->speed;
  Lanes midway = speed + seconds * 0.45F * (thrust - scene->drag * speed * speed);
  runner->speed = lanes_positive(speed + seconds * (thrust - scene->drag * midway * midway));
  Lanes length = (speed + runner->speed) * seconds * (0.25F + square * (0.25F / 12));
  runner->move =
      lane_vec_scale((LaneVec){from.x + runner->facing.x, from.y + runner->facing.y}, length);
}

LANES_INLINE void set_velocity(RoverLanes *runner, LaneMask where, LaneVec velocity) {
  Lanes speed = lane_vec_length(velocity);
  runner->facing = lane_vec_pick(where & (speed >= LEAST_HEADED_SPEED),
                                 lane_vec_scale(velocity, 1 / speed), runner->facing);
  runner->speed = lanes_pick(where, speed, runner->speed);
  runner->turn_rate = lanes_where(~where, runner->turn_rate);
}

/* Adds `push` along `normal` to the step's move, for the share of the step after `contact`. */
LANES_INLINE void deflect(RoverLanes *runner, LaneMask where, LaneVec normal, Lanes push,
                          Lanes contact, Lanes gap, float step_s) {
  set_velocity(runner, where,
               lane_vec_scale(lane_vec_along(runner->move, normal, push), lanes_of(1 / step_s)));
  runner->move = lane_vec_pick(
      where, lane_vec_along(runner->move, normal, push * (1 - contact) + gap), runner->move);
}

/* Whether a move from the origin ends in, or passes through, a circle that it is heading for. */
LANES_INLINE LaneMask reaches(LaneVec move, LaneVec centre, float radius) {
  Lanes span = lane_vec_dot(move, move);
  Lanes towards = lane_vec_dot(move, centre);
  Lanes outside = lane_vec_dot(centre, centre) - radius * radius;
  Lanes stop = lanes_min(towards, span);
  return (towards > 0) & (outside * span < stop * (towards + towards - stop));
}

/* The share of such a move that is made before it touches the circle. */
LANES_INLINE Lanes contact_share(LaneVec move, LaneVec centre, float radius) {
  Lanes span = lane_vec_dot(move, move) + 1e-8F;
  Lanes towards = lane_vec_dot(move, centre);
  Lanes outside = lane_vec_dot(centre, centre) - radius * radius;
  return lanes_positive(towards - lanes_sqrt(lanes_positive(towards * towards - span * outside))) /
         span;
}

LANES_INLINE LaneMask motion_collide(const RaceScene *scene, RoverLanes *a, RoverLanes *b,
                                     float now_s, float step_s) {
  LaneVec offset = lane_vec_sub(b->at, a->at);
  LaneVec closing = lane_vec_sub(a->move, b->move);
  LaneMask hit = reaches(closing, offset, 2 * scene->rover_radius);
  if (!lanes_any(hit))
    return hit;
  hit &= lanes_max(a->frozen_s, b->frozen_s) < now_s + step_s;
  Lanes contact = contact_share(closing, offset, 2 * scene->rover_radius);
  LaneVec normal = lane_vec_unit(lane_vec_along(offset, closing, -contact));
  Lanes push = lane_vec_dot(closing, normal);
  deflect(a, hit, normal, -push, contact, lanes_of(-BOUNCE_GAP / 2), step_s);
  deflect(b, hit, normal, push, contact, lanes_of(BOUNCE_GAP / 2), step_s);
  return hit;
}

LANES_INLINE void fall(const RaceScene *scene, const SceneRover *rover, RoverLanes *runner,
                       LaneMask where, float now_s) {
  for (int i = 0; i < SCENE_LEGS; i++) {
    const Leg *last = i ? &rover->legs[i - 1] : &rover->last;
    LaneMask here = where & (runner->leg == (float)i);
    runner->at = lane_vec_pick(here, lane_vec_of(last->x, last->y), runner->at);
    runner->facing = lane_vec_pick(here, lane_vec_of(last->out_x, last->out_y), runner->facing);
  }
  runner->move = lane_vec_pick(where, lane_vec_of(0, 0), runner->move);
  runner->speed = lanes_where(~where, runner->speed);
  runner->turn_rate = lanes_where(~where, runner->turn_rate);
  runner->frozen_s = lanes_pick(where, lanes_of(now_s + scene->fall_s), runner->frozen_s);
}

LANES_INLINE void meet_hazards(const RaceScene *scene, const SceneRover *rover, RoverLanes *runner,
                               float now_s, float step_s) {
  for (int i = 0; i < rover->hazard_count && rover->hazards[i].soonest_s < now_s + step_s; i++) {
    const Hazard *hazard = &rover->hazards[i];
    LaneVec offset = lane_vec_sub(lane_vec_of(hazard->x, hazard->y), runner->at);
    LaneMask hit = reaches(runner->move, offset, hazard->reach);
    if (!lanes_any(hit))
      continue;
    if (hazard->crater) {
      fall(scene, rover, runner, hit, now_s + step_s / 2);
      continue;
    }
    Lanes contact = contact_share(runner->move, offset, hazard->reach);
    LaneVec normal = lane_vec_unit(lane_vec_along(offset, runner->move, -contact));
    deflect(runner, hit, normal, -1.5F * lane_vec_dot(runner->move, normal), contact,
            lanes_of(-BOUNCE_GAP), step_s);
  }
}

LANES_INLINE void meet_edges(const RaceScene *scene, RoverLanes *runner) {
  LaneMask out = lanes_max(lanes_abs(runner->at.x), lanes_abs(runner->at.y)) > scene->edge;
  if (!lanes_any(out))
    return;
  LaneMask sideways = lanes_abs(runner->at.x) > scene->edge;
  LaneVec velocity = lane_vec_scale(runner->facing, runner->speed);
  set_velocity(runner, out,
               lane_vec_pick(sideways, (LaneVec){velocity.x * -0.5F, velocity.y},
                             (LaneVec){velocity.x, velocity.y * -0.5F}));
  float limit = scene->edge - BOUNCE_GAP;
  runner->at = lane_vec_pick(
      out,
      (LaneVec){lanes_clamp(runner->at.x, -limit, limit), lanes_clamp(runner->at.y, -limit, limit)},
      runner->at);
}

LANES_INLINE void set_leg(RoverLanes *runner, LaneMask where, const Leg *leg) {
  runner->beacon = lane_vec_pick(where, lane_vec_of(leg->x, leg->y), runner->beacon);
  runner->out = lane_vec_pick(where, lane_vec_of(leg->out_x, leg->out_y), runner->out);
  runner->beacon_cell = lanes_pick(where, lanes_of(leg->first_cell), runner->beacon_cell);
  runner->rest_s = lanes_pick(where, lanes_of(leg->rest_s), runner->rest_s);
}

LANES_INLINE void pass_beacon(const SceneRover *rover, RoverLanes *runner, float radius,
                              float now_s, float step_s) {
  LaneVec offset = lane_vec_sub(runner->beacon, runner->at);
  LaneMask passes = reaches(runner->move, offset, radius);
  if (!lanes_any(passes))
    return;
  runner->leg += lanes_where(passes, lanes_of(1));
  for (int i = 1; i < SCENE_LEGS && i < rover->legs_left; i++)
    set_leg(runner, runner->leg == (float)i, &rover->legs[i]);
  if (rover->legs_left <= SCENE_LEGS)
    runner->finish_s =
        lanes_pick(passes & (runner->leg == (float)rover->legs_left),
                   now_s + step_s * contact_share(runner->move, offset, radius), runner->finish_s);
}

/* Ends a step, once the rovers have collided. */
LANES_INLINE void motion_finish(const RaceScene *scene, int index, RoverLanes *runner, float now_s,
                                float step_s) {
  const SceneRover *rover = &scene->rovers[index];
  meet_hazards(scene, rover, runner, now_s, step_s);
  pass_beacon(rover, runner, scene->beacon_radius - (index < 2 ? PASS_MARGIN : 0), now_s, step_s);
  runner->at = lane_vec_along(runner->at, runner->move, lanes_of(1));
  meet_edges(scene, runner);
}
