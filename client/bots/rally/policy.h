/* How a rover drives where its plan says nothing. A racer follows the shortest route and swerves
 * round the blocker. A blocker waits at the first beacon that it can reach in time, and charges.
 * Policies answer what the other rovers do within a rollout, so a plan is judged against an
 * opponent that reacts. */
#pragma once

#include "client/bots/rally/state.h"

/* The share of a beacon's radius by which a racer aims off. */
static const float CORNER_CUT = 0.75F;
static const float HAZARD_SIGHT_S = 1.4F, HAZARD_ROOM = 0.8F;
static const float BLOCKER_SIGHT_S = 1.2F, BLOCKER_ROOM = 0.5F, EVASION = 0.45F;
static const float CHARGE_S = 1.7F, CHARGE_DISTANCE = 5;
/* A blocker accelerates only if the cosine of its heading error is above these. */
static const float CHARGING_COSINE = -0.6F, TRAVELLING_COSINE = 0.3F;
static const float BRAKING_SHARE = 0.5F; /* of its stopping distance, at which it brakes */

typedef struct Intent {
  Lanes error; /* of the heading: about its sine, and 1 or -1 beyond a right angle */
  Lanes pedal;
} Intent;

/* The turn away from `way` that clears a circle at `offset`, if that is nearer than `sight`. */
LANES_INLINE Lanes swerve(LaneVec way, LaneVec offset, float clearance, Lanes sight) {
  Lanes along = lane_vec_dot(way, offset);
  Lanes across = lane_vec_cross(way, offset);
  Lanes overlap = lanes_positive(clearance - lanes_abs(across));
  Lanes turn = lanes_signed(overlap / lanes_max(along, lanes_of(clearance)), -across);
  return lanes_where((along > 0) & (along < sight), turn);
}

LANES_INLINE Lanes heading_error(const RoverLanes *runner, LaneVec way) {
  Lanes across = lane_vec_cross(runner->facing, way);
  return lanes_pick(lane_vec_dot(runner->facing, way) > 0, across,
                    lanes_signed(lanes_of(1), across));
}

LANES_INLINE Lanes swerve_from_hazards(const SceneRover *rover, const RoverLanes *runner,
                                       LaneVec way, Lanes distance, float now_s) {
  Lanes sight = lanes_min(distance, runner->speed * HAZARD_SIGHT_S + 8);
  Lanes turn = {0};
  for (int i = 0; i < rover->hazard_count && rover->hazards[i].soonest_s < now_s + HAZARD_SIGHT_S;
       i++) {
    const Hazard *hazard = &rover->hazards[i];
    turn += swerve(way, lane_vec_sub(lane_vec_of(hazard->x, hazard->y), runner->at),
                   hazard->reach + HAZARD_ROOM, sight);
  }
  return turn;
}

/* Where `other` will be, seen from `runner`, by about the time that the two could meet. */
LANES_INLINE LaneVec meeting_offset(const RoverLanes *runner, const RoverLanes *other,
                                    Lanes distance) {
  Lanes seconds = distance / (runner->speed + other->speed + 5);
  return lane_vec_along(lane_vec_sub(other->at, runner->at), other->facing, other->speed * seconds);
}

/* Cuts the corner at the next beacon, and steers round hazards and `blocker`. */
LANES_INLINE Intent policy_race(const RaceScene *scene, const SceneRover *rover,
                                const RoverLanes *runner, const RoverLanes *blocker, bool evades,
                                Lanes gap, float now_s) {
  LaneVec aim =
      lane_vec_along(runner->beacon, runner->out, lanes_of(CORNER_CUT * scene->beacon_radius));
  Waypoint waypoint = route_waypoint(scene->routes, runner->waypoint, runner->beacon);
  LaneVec offset = lane_vec_sub(lane_vec_pick(waypoint.exists, waypoint.at, aim), runner->at);
  Lanes distance = lane_vec_length(offset);
  LaneVec way = lane_vec_scale(offset, 1 / distance);
  Lanes error =
      heading_error(runner, way) + swerve_from_hazards(rover, runner, way, distance, now_s);
  if (evades)
    error += EVASION * swerve(way, meeting_offset(runner, blocker, gap),
                              2 * scene->rover_radius + BLOCKER_ROOM,
                              runner->speed * BLOCKER_SIGHT_S + 5);
  return (Intent){error, lanes_of(1)};
}

/* Waits at its station, facing `racer`, and charges when that comes near. */
LANES_INLINE Intent policy_block(const RaceScene *scene, const SceneRover *rover,
                                 const RoverLanes *runner, const RoverLanes *racer, Lanes gap,
                                 float now_s) {
  LaneVec front =
      lane_vec_pick(runner->station_cell == racer->beacon_cell,
                    lane_vec_unit(lane_vec_sub(racer->at, runner->station)), runner->front);
  LaneVec to_post =
      lane_vec_along(lane_vec_sub(runner->station, runner->at), front, lanes_of(POST_OFFSET));
  LaneVec from_racer = lane_vec_sub(runner->at, racer->at);
  LaneMask charges = (gap < (runner->speed + racer->speed) * CHARGE_S + CHARGE_DISTANCE) &
                     (lane_vec_dot(from_racer, lane_vec_sub(racer->beacon, racer->at)) > 0);
  Waypoint waypoint = route_waypoint(scene->routes, runner->waypoint, runner->station);
  LaneVec offset = lane_vec_pick(waypoint.exists, lane_vec_sub(waypoint.at, runner->at),
                                 lane_vec_along(to_post, front, lanes_of(POST_OUTLOOK)));
  offset = lane_vec_pick(charges, meeting_offset(runner, racer, gap), offset);
  Lanes distance = lane_vec_length(offset);
  LaneVec way = lane_vec_scale(offset, 1 / distance);
  Lanes aligned = lane_vec_dot(runner->facing, way);
  Lanes room = lane_vec_dot(runner->facing, to_post) -
               runner->speed * runner->speed * (BRAKING_SHARE / 2 / scene->brake);
  Lanes go =
      lanes_pick(charges, aligned - CHARGING_COSINE, lanes_min(room, aligned - TRAVELLING_COSINE));
  return (Intent){heading_error(runner, way) +
                      swerve_from_hazards(rover, runner, way, distance, now_s),
                  lanes_signed(lanes_of(1), go)};
}
