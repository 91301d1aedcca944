/* What a duel is worth: when its racer can expect to finish, with that blocker against it. */
#pragma once

#include "client/bots/rally/estimates.h"

/* Obstacles matter to the network within this many metres. */
static const float HAZARD_RANGE = 12;

/* The obstacles of one kind that are near a rover. */
typedef struct Surroundings {
  Lanes closeness;
  LaneVec side; /* where they are, weighted by closeness */
} Surroundings;

/* Boulders first, then craters. */
LANES_INLINE void find_surroundings(const RaceScene *scene, const SceneRover *rover,
                                    const RoverLanes *runner, float now_s, Surroundings kinds[2]) {
  for (int i = 0; i < 2; i++)
    kinds[i] = (Surroundings){lanes_of(0), lane_vec_of(0, 0)};
  float until_s = now_s + HAZARD_RANGE / scene->max_speed;
  for (int i = 0; i < rover->hazard_count && rover->hazards[i].soonest_s < until_s; i++) {
    const Hazard *hazard = &rover->hazards[i];
    float range = hazard->reach + HAZARD_RANGE;
    LaneVec offset = lane_vec_sub(lane_vec_of(hazard->x, hazard->y), runner->at);
    Lanes closeness = lanes_positive(range * range - lane_vec_dot(offset, offset)) *
                      (1 / (HAZARD_RANGE * (range + hazard->reach)));
    closeness *= closeness;
    Surroundings *kind = &kinds[hazard->crater];
    kind->closeness += closeness;
    kind->side = lane_vec_along(kind->side, offset, closeness * (1 / (hazard->reach + 1)));
  }
}

typedef struct Duel {
  Lanes finish_s; /* of the racer, if it were left alone */
  Lanes inputs[NETWORK_INPUTS];
} Duel;

/* Describes the duel of `team`'s leader, and moves the blocker's station. Directions are taken
 * along and across the racer's way to its beacon, and what matters only at close quarters fades
 * with distance. */
LANES_INLINE void duel_describe(Duel *duel, const RaceScene *scene, RoverLanes *runners, int team,
                                float now_s) {
  const SceneRover *rover = &scene->rovers[scene->leaders[team]];
  const RoverLanes *racer = &runners[scene->leaders[team]];
  RoverLanes *blocker = &runners[scene->leaders[!team] ^ 1];
  FreeRun run = free_run(scene, racer, now_s);
  StationChoice choice = choose_station(scene, blocker, rover, racer, run.finish_s, now_s);
  duel->finish_s = run.finish_s;
  Surroundings hazards[2];
  find_surroundings(scene, rover, racer, now_s, hazards);

  LaneVec to_beacon = lane_vec_sub(racer->beacon, racer->at);
  Lanes distance = lane_vec_length(to_beacon);
  LaneVec way = lane_vec_scale(to_beacon, 1 / distance);
  LaneVec to_blocker = lane_vec_sub(blocker->at, racer->at);
  Lanes contact = 12 / (lane_vec_length(to_blocker) + 7);
  LaneVec post = lane_vec_sub(blocker->at, racer->beacon);
  Lanes guard = 10 / (lane_vec_length(post) + 10);
  Lanes presence = lanes_max(contact, guard);
  Lanes racer_pace = racer->speed * (1 / scene->max_speed);
  Lanes blocker_pace = blocker->speed * (1 / scene->max_speed);
  LaneVec bearing = lane_vec_scale(to_blocker, contact * contact * (1.0F / 5));
  LaneVec closing =
      lane_vec_along(lane_vec_scale(racer->facing, racer_pace), blocker->facing, -blocker_pace);
  Lanes *sided = duel->inputs;
  Lanes *plain = duel->inputs + NETWORK_SIDED_INPUTS;
#define RELATE(a, b) (*sided++ = lane_vec_cross(a, b), *plain++ = lane_vec_dot(a, b))
  RELATE(way, racer->facing);
  RELATE(way, lane_vec_scale(racer->facing, racer_pace));
  RELATE(way, racer->out);
  RELATE(way, bearing);
  RELATE(way, lane_vec_scale(post, guard * guard * (1.0F / 3)));
  RELATE(way, lane_vec_scale(blocker->facing, presence));
  RELATE(way, lane_vec_scale(blocker->facing, 2 * presence * blocker_pace));
  RELATE(bearing, closing);
  RELATE(bearing, racer->facing);
  RELATE(bearing, blocker->facing);
  RELATE(racer->facing, run.way);
  RELATE(racer->facing, hazards[0].side);
  RELATE(racer->facing, hazards[1].side);
#undef RELATE
  *sided++ = racer->turn_rate * (1 / scene->hard_turn);
  *sided = blocker->turn_rate * presence * (1 / scene->hard_turn);
  *plain++ = 30 / (distance + 10);
  *plain++ = contact;
  *plain++ = guard;
  *plain++ = racer_pace;
  *plain++ = blocker_pace;
  *plain++ = hazards[1].closeness;
  *plain++ = lane_vec_dot(bearing, hazards[1].side);
  *plain++ = lanes_clamp((racer->frozen_s - now_s) * 0.5F, 0, 2);
  *plain++ = lanes_clamp((run.finish_s - now_s) * 0.05F, 0, 1);
  *plain++ = lanes_clamp(choice.due_s * 0.1F, 0, 2);
  *plain++ = choice.readiness;
  for (int i = 0; i < NETWORK_BEACONS; i++)
    *plain++ = choice.coming[i];
}

/* A layer of rectified linear units, eight at a time so that their sums stay in registers. */
LANES_INLINE void network_layer(const float *weights, const Lanes *inputs, int input_count,
                                Lanes *units, int unit_count) {
  enum { GROUP = 8 };
  for (int first = 0; first < unit_count; first += GROUP) {
    Lanes sums[GROUP];
#pragma GCC unroll 8
    for (int unit = 0; unit < GROUP; unit++)
      sums[unit] = lanes_of(weights[input_count * unit_count + first + unit]);
    for (int i = 0; i < input_count; i++) {
#pragma GCC unroll 8
      for (int unit = 0; unit < GROUP; unit++)
        sums[unit] += inputs[i] * weights[i * unit_count + first + unit];
    }
#pragma GCC unroll 8
    for (int unit = 0; unit < GROUP; unit++)
      units[first + unit] = lanes_max(sums[unit], lanes_of(0));
  }
}

LANES_INLINE Lanes network_value(const Network *network, const Lanes inputs[NETWORK_INPUTS]) {
  Lanes first[NETWORK_FIRST_UNITS];
  Lanes second[NETWORK_SECOND_UNITS];
  network_layer(network->first, inputs, NETWORK_INPUTS, first, NETWORK_FIRST_UNITS);
  network_layer(network->second, first, NETWORK_FIRST_UNITS, second, NETWORK_SECOND_UNITS);
  Lanes value = lanes_of(network->output[NETWORK_SECOND_UNITS]);
  for (int i = 0; i < NETWORK_SECOND_UNITS; i++)
    value += second[i] * network->output[i];
  return value;
}

/* When `team` can expect to finish. With no opponent, `team` is the number of an own rover. */
LANES_INLINE Lanes expected_finish(const RaceScene *scene, RoverLanes *runners, int team,
                                   float now_s) {
  if (scene->alone)
    return free_run(scene, &runners[team], now_s).finish_s;
  Duel duel;
  duel_describe(&duel, scene, runners, team, now_s);
  int racer = scene->leaders[team];
  if (scene->contends[team])
    duel.finish_s = lanes_min(duel.finish_s, free_run(scene, &runners[racer ^ 1], now_s).finish_s);
  return duel.finish_s + lanes_where(runners[racer].finish_s == NEVER_S,
                                     network_value(&rally_network, duel.inputs));
}
