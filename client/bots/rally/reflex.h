/* How a rover drives where its plan says nothing. Reflexes answer what the other rovers do within
 * a rollout, so a plan is judged against an opponent that reacts. */
#pragma once

#include "client/bots/rally/pack.h"

typedef struct Urge {
  Lanes error; /* of the heading: about its sine, and 1 or -1 beyond a right angle */
  Lanes pedal;
} Urge;

/* The turn away from `way` that clears a circle at `offset`, if that is nearer than `sight`. */
LANES_INLINE Lanes swerve(Pair way, Pair offset, float clearance, Lanes sight) {
  Lanes along = pair_dot(way, offset);
  Lanes across = pair_cross(way, offset);
  Lanes overlap = lanes_positive(clearance - lanes_abs(across));
  Lanes turn = lanes_signed(overlap / lanes_max(along, lanes_of(clearance)), -across);
  return lanes_where((along > 0) & (along < sight), turn);
}

LANES_INLINE Lanes heading_error(const Runner *runner, Pair way) {
  Lanes across = pair_cross(runner->facing, way);
  return lanes_pick(pair_dot(runner->facing, way) > 0, across, lanes_signed(lanes_of(1), across));
}

LANES_INLINE Lanes swerve_from_hazards(const SceneRover *rover, const Runner *runner, Pair way,
                                       Lanes distance, float now_s) {
  Lanes sight = lanes_min(distance, runner->speed * tuning.look_s + 8);
  Lanes turn = {0};
  for (int i = 0; i < rover->hazard_count && rover->hazards[i].soonest_s < now_s + tuning.look_s;
       i++) {
    const Hazard *hazard = &rover->hazards[i];
    turn += swerve(way, pair_sub(pair_of(hazard->x, hazard->y), runner->at),
                   hazard->reach + tuning.margin, sight);
  }
  return turn;
}

/* Where `other` will be, seen from `runner`, by about the time that the two could meet. */
LANES_INLINE Pair meeting_offset(const Runner *runner, const Runner *other, Lanes distance) {
  Lanes seconds = tuning.lead * distance / (runner->speed + other->speed + 5);
  return pair_along(pair_sub(other->at, runner->at), other->facing, other->speed * seconds);
}

/* Cuts the corner at the next beacon, and steers round hazards and `blocker`. */
LANES_INLINE Urge reflex_race(const RaceScene *scene, const SceneRover *rover, const Runner *runner,
                              const Runner *blocker, bool evades, Lanes gap, float now_s) {
  Pair aim =
      pair_along(runner->beacon, runner->out, lanes_of(tuning.depth / 6 * scene->beacon_radius));
  Waypoint waypoint = route_waypoint(scene->routes, runner->waypoint, runner->beacon);
  Pair offset = pair_sub(pair_pick(waypoint.exists, waypoint.at, aim), runner->at);
  Lanes distance = pair_length(offset);
  Pair way = pair_scale(offset, 1 / distance);
  Lanes error =
      heading_error(runner, way) + swerve_from_hazards(rover, runner, way, distance, now_s);
  if (evades)
    error += tuning.evade * swerve(way, meeting_offset(runner, blocker, gap), 2 * scene->rover_radius + tuning.evade_margin,
                                   runner->speed * tuning.evade_s + 5);
  return (Urge){error, lanes_signed(lanes_of(1), pair_dot(runner->facing, way) - tuning.brake_cos)};
}

/* Waits at its station, facing `racer`, and charges when that comes near. */
LANES_INLINE Urge reflex_block(const RaceScene *scene, const SceneRover *rover,
                               const Runner *runner, const Runner *racer, Lanes gap, float now_s) {
  Pair front = pair_pick(runner->station_cell == racer->beacon_cell, pair_unit(pair_sub(racer->at, runner->station)), runner->front);
  Pair to_post = pair_along(pair_sub(runner->station, runner->at), front, lanes_of(tuning.stand));
  Pair from_racer = pair_sub(runner->at, racer->at);
  LaneMask charges = (gap < (runner->speed + racer->speed) * tuning.engage_s + tuning.engage_m) &
                     (pair_dot(from_racer, pair_sub(racer->beacon, racer->at)) > 0);
  Waypoint waypoint = route_waypoint(scene->routes, runner->waypoint, runner->station);
  Pair offset = pair_pick(waypoint.exists, pair_sub(waypoint.at, runner->at),
                          pair_along(to_post, front, lanes_of(tuning.face)));
  offset = pair_pick(charges, meeting_offset(runner, racer, gap), offset);
  Lanes distance = pair_length(offset);
  Pair way = pair_scale(offset, 1 / distance);
  Lanes aligned = pair_dot(runner->facing, way);
  Lanes room = pair_dot(runner->facing, to_post) -
               runner->speed * runner->speed * (tuning.stop / 2 / scene->brake);
  Lanes go =
      lanes_pick(charges, aligned - tuning.charge_cos, lanes_min(room, aligned - tuning.go_cos));
  return (Urge){heading_error(runner, way) +
                    swerve_from_hazards(rover, runner, way, distance, now_s),
                lanes_signed(lanes_of(1), go)};
}
