/* What a position is worth, in seconds. */
#pragma once

#include "client/bots/rally/pack.h"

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
LANES_INLINE Corner far_corner(const RaceScene *scene, Pair way, Pair out) {
  return (Corner){scene->beacon_radius * pair_length(pair_sub(out, way)),
                  pair_dot(out, out) * 0.3F * turn_loss(1 - pair_dot(way, out))};
}

/* When the rover would finish if it were left alone. */
LANES_INLINE Lanes finish_time(const RaceScene *scene, const Runner *runner, float now_s) {
  float radius = scene->beacon_radius;
  LaneMask cells = route_cell(scene->routes, runner->at, runner->beacon_cell);
  LaneMask waypoint, onward;
  route_read(scene->routes->waypoints, cells, &waypoint);
  route_read(scene->routes->onward, cells, &onward);
  Pair offset = pair_sub(route_waypoint(scene->routes, waypoint, runner->beacon).at, runner->at);
  Lanes distance = pair_length(offset);
  Pair way = pair_scale(offset, 1 / distance);
  distance += (Lanes)onward;
  Lanes turns =
      turn_loss(1 - pair_dot(runner->facing, way) - radius * radius / 2 / (distance * distance));
  /* Close to the beacon, the heading settles what the corner costs. */
  Lanes far = lanes_clamp((distance - radius) * (1.0F / 20), 0, 1);
  Corner corner = far_corner(scene, pair_unit(pair_sub(runner->beacon, runner->at)), runner->out);
  Lanes cut = far * corner.cut + (1 - far) * radius * (1 - pair_dot(way, runner->out));
  turns += far * corner.turns + (1 - far) * pair_dot(runner->out, runner->out) *
                                    turn_loss(1 - pair_dot(runner->facing, runner->out));
  Lanes turning_radius =
      (runner->speed * 0.8F + 0.2F * scene->max_speed) * (tuning.turn_w / scene->hard_turn);
  Lanes metres = distance - cut + turns * turning_radius;
  Lanes share = runner->speed * (1 / scene->max_speed);
  Lanes run_up_s =
      (1 - share) / (3 + share) * (tuning.speed_w * 2 * scene->max_speed / scene->accel);
  Lanes start_s = lanes_max(runner->frozen_s, lanes_of(now_s));
  return lanes_min(runner->finish_s,
                   start_s + metres * (1 / scene->max_speed) + run_up_s + runner->rest_s);
}

/* The delay that `blocker` can expect to cause at the best of the racer's coming beacons, which
 * becomes its station. The racer would finish at `finish_s`. */
LANES_INLINE Lanes choose_station(const RaceScene *scene, Runner *blocker, const SceneRover *rover,
                                  const Runner *racer, Lanes finish_s, float now_s) {
  Lanes best = lanes_of(-NEVER_S);
  Pair towards_racer = pair_unit(pair_sub(racer->at, racer->beacon));
  Lanes start_s = lanes_max(blocker->frozen_s, lanes_of(now_s));
  for (int i = 0; i < SCENE_LEGS && i < rover->legs_left; i++) {
    Pair beacon = pair_of(rover->legs[i].x, rover->legs[i].y);
    const Leg *before = i ? &rover->legs[i - 1] : &rover->last;
    Pair front = pair_pick(racer->leg == (float)i, towards_racer, pair_of(-before->out_x, -before->out_y));
    Pair offset = pair_along(pair_sub(beacon, blocker->at), front, lanes_of(tuning.stand));
    Lanes distance = pair_length(offset);
    Lanes aligned =
        pair_dot(blocker->facing, pair_unit(pair_along(offset, front, lanes_of(tuning.face))));
    Lanes closing = blocker->speed * pair_dot(blocker->facing, offset) / (distance + 3);
    /* As if it had started from rest, further back and earlier. */
    Lanes run_up_s = closing * (1 / scene->accel);
    Lanes trip_s =
        lanes_sqrt((distance + 2 + closing * run_up_s * 0.5F) * (tuning.trip * 6 / scene->accel)) -
        run_up_s;
    Lanes due_s = finish_s - (rover->legs[i].rest_s + now_s);
    Lanes slack_s =
        due_s + (now_s + tuning.slack0) - start_s - trip_s - (1 - aligned) * tuning.facing;
    Lanes chance = slack_s / (lanes_abs(slack_s) + tuning.soft0 + tuning.soft1 * lanes_abs(due_s));
    Lanes delay_s = (1 + chance) * (tuning.threat / 2) - due_s * tuning.wait;
    LaneMask better = (delay_s > best) & (racer->leg <= (float)i);
    best = lanes_pick(better, delay_s, best);
    blocker->station_cell =
        lanes_pick(better, lanes_of(rover->legs[i].first_cell), blocker->station_cell);
    blocker->front = pair_pick(better, front, blocker->front);
    blocker->station = pair_pick(better, beacon, blocker->station);
  }
  return lanes_max(best, lanes_of(-1));
}

/* Adds `weight` times each team's expected finishing time to `totals_s`, and moves the stations. A
 * team that is alone gives each of its rovers' times. */
LANES_INLINE void prospects_add(const RaceScene *scene, Runner *runners, float now_s, float weight, Lanes totals_s[2]) {
  for (int team = 0; team < 2; team++) {
    int racer = scene->alone ? team : scene->leaders[team];
    int blocker = scene->leaders[!team] ^ 1;
    Lanes finish_s = finish_time(scene, &runners[racer], now_s);
    if (!scene->alone) {
      Lanes delay_s = choose_station(scene, &runners[blocker], &scene->rovers[racer], &runners[racer], finish_s, now_s);
      if (scene->contends[team])
        finish_s = lanes_min(finish_s, finish_time(scene, &runners[racer ^ 1], now_s));
      finish_s += delay_s;
    }
    totals_s[team] += weight * finish_s;
  }
}
