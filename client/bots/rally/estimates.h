/* Rules of thumb for when a rover will finish, and for where a blocker should wait. */
#pragma once

#include "client/bots/rally/network.h"
#include "client/bots/rally/state.h"

/* A blocker that is ready at a beacon is reckoned to cost the racer BLOCK_S. That counts for less
 * by WAITING_COST for each second until then. */
static const float BLOCK_S = 2, WAITING_COST = 0.26F;
/* It is half ready if it arrives LATENESS_S after the racer, give or take DOUBT_S and a share of
 * the time to come. */
static const float LATENESS_S = 1.1F, DOUBT_S = 2, DOUBT_SHARE = 0.1F;
/* A trip from rest to rest takes sqrt(TRIP_FACTOR * distance / accel), and longer with a turn. */
static const float TRIP_FACTOR = 3.6F, QUARTER_TURN_S = 0.3F;
/* The shares of a plain reckoning's losses that a good driver suffers. */
static const float TURN_SHARE = 0.85F, RUN_UP_SHARE = 0.9F;

/* angle - sin(angle), of 1 - cos(angle): the way lost in a turn, in turning radii. */
LANES_INLINE Lanes turn_loss(Lanes versine) {
  versine = lanes_positive(versine);
  Lanes square = versine * versine;
  return versine * lanes_sqrt(versine) * (0.47F + 0.09F * versine + 0.025F * square * square);
}

typedef struct Corner {
  Lanes cut;   /* metres saved by only touching the beacon's rim */
  Lanes turns; /* lost in turning, as from turn_loss() */
} Corner;

/* For a rover that is far enough away to choose its line. */
LANES_INLINE Corner far_corner(const RaceScene *scene, LaneVec way, LaneVec out) {
  return (Corner){scene->beacon_radius * lane_vec_length(lane_vec_sub(out, way)),
                  lane_vec_dot(out, out) * 0.3F * turn_loss(1 - lane_vec_dot(way, out))};
}

typedef struct FreeRun {
  Lanes finish_s;
  LaneVec way; /* in which its route leads from here */
} FreeRun;

/* How the rover would finish if it were left alone. */
LANES_INLINE FreeRun free_run(const RaceScene *scene, const RoverLanes *runner, float now_s) {
  float radius = scene->beacon_radius;
  LaneMask cells = route_cell(scene->routes, runner->at, runner->beacon_cell);
  LaneMask waypoint, onward;
  route_read(scene->routes->waypoints, cells, &waypoint);
  route_read(scene->routes->onward, cells, &onward);
  LaneVec offset =
      lane_vec_sub(route_waypoint(scene->routes, waypoint, runner->beacon).at, runner->at);
  Lanes distance = lane_vec_length(offset);
  LaneVec way = lane_vec_scale(offset, 1 / distance);
  distance += __builtin_convertvector(onward, Lanes) * scene->routes->waypoint_unit;
  Lanes turns = turn_loss(1 - lane_vec_dot(runner->facing, way) -
                          radius * radius / 2 / (distance * distance));
  /* Close to the beacon, the heading settles what the corner costs. */
  Lanes far = lanes_clamp((distance - radius) * (1.0F / 20), 0, 1);
  Corner corner =
      far_corner(scene, lane_vec_unit(lane_vec_sub(runner->beacon, runner->at)), runner->out);
  Lanes cut = far * corner.cut + (1 - far) * radius * (1 - lane_vec_dot(way, runner->out));
  turns += far * corner.turns + (1 - far) * lane_vec_dot(runner->out, runner->out) *
                                    turn_loss(1 - lane_vec_dot(runner->facing, runner->out));
  Lanes turning_radius =
      (runner->speed * 0.8F + 0.2F * scene->max_speed) * (TURN_SHARE / scene->hard_turn);
  Lanes metres = distance - cut + turns * turning_radius;
  Lanes share = runner->speed * (1 / scene->max_speed);
  Lanes run_up_s = (1 - share) / (3 + share) * (RUN_UP_SHARE * 2 * scene->max_speed / scene->accel);
  Lanes start_s = lanes_max(runner->frozen_s, lanes_of(now_s));
  Lanes finish_s = start_s + metres * (1 / scene->max_speed) + run_up_s + runner->rest_s;
  return (FreeRun){lanes_min(runner->finish_s, finish_s), way};
}

typedef struct StationChoice {
  Lanes delay_s;
  Lanes readiness;               /* from -1, for far too late, to 1 */
  Lanes due_s;                   /* until the racer gets there */
  Lanes coming[NETWORK_BEACONS]; /* the readiness for each of the racer's coming beacons */
} StationChoice;

/* Makes the best of the racer's coming beacons the blocker's station. The racer would finish at
 * `finish_s`. */
LANES_INLINE StationChoice choose_station(const RaceScene *scene, RoverLanes *blocker,
                                          const SceneRover *rover, const RoverLanes *racer,
                                          Lanes finish_s, float now_s) {
  StationChoice best;
  best.delay_s = lanes_of(-NEVER_S);
  best.readiness = best.due_s = lanes_of(0);
  for (int k = 0; k < NETWORK_BEACONS; k++)
    best.coming[k] = lanes_of(-1);
  LaneVec towards_racer = lane_vec_unit(lane_vec_sub(racer->at, racer->beacon));
  Lanes start_s = lanes_max(blocker->frozen_s, lanes_of(now_s));
  for (int i = 0; i < SCENE_LEGS && i < rover->legs_left; i++) {
    LaneVec beacon = lane_vec_of(rover->legs[i].x, rover->legs[i].y);
    const Leg *before = i ? &rover->legs[i - 1] : &rover->last;
    LaneVec front = lane_vec_pick(racer->leg == (float)i, towards_racer,
                                  lane_vec_of(-before->out_x, -before->out_y));
    LaneVec offset =
        lane_vec_along(lane_vec_sub(beacon, blocker->at), front, lanes_of(POST_OFFSET));
    Lanes distance = lane_vec_length(offset);
    Lanes aligned = lane_vec_dot(
        blocker->facing, lane_vec_unit(lane_vec_along(offset, front, lanes_of(POST_OUTLOOK))));
    Lanes closing = blocker->speed * lane_vec_dot(blocker->facing, offset) / (distance + 3);
    /* As if it had started from rest, further back and earlier. */
    Lanes run_up_s = closing * (1 / scene->accel);
    Lanes trip_s =
        lanes_sqrt((distance + 2 + closing * run_up_s * 0.5F) * (TRIP_FACTOR / scene->accel)) -
        run_up_s;
    Lanes due_s = finish_s - (rover->legs[i].rest_s + now_s);
    Lanes slack_s =
        due_s + (now_s + LATENESS_S) - start_s - trip_s - (1 - aligned) * QUARTER_TURN_S;
    Lanes chance = slack_s / (lanes_abs(slack_s) + DOUBT_S + DOUBT_SHARE * lanes_abs(due_s));
    Lanes delay_s = (1 + chance) * (BLOCK_S / 2) - due_s * WAITING_COST;
    LaneMask better = (delay_s > best.delay_s) & (racer->leg <= (float)i);
    best.delay_s = lanes_pick(better, delay_s, best.delay_s);
    best.readiness = lanes_pick(better, chance, best.readiness);
    best.due_s = lanes_pick(better, due_s, best.due_s);
    for (int k = 0; k < NETWORK_BEACONS; k++)
      if (k <= i)
        best.coming[k] = lanes_pick(racer->leg == (float)(i - k), chance, best.coming[k]);
    blocker->station_cell =
        lanes_pick(better, lanes_of(rover->legs[i].first_cell), blocker->station_cell);
    blocker->front = lane_vec_pick(better, front, blocker->front);
    blocker->station = lane_vec_pick(better, beacon, blocker->station);
  }
  return best;
}
