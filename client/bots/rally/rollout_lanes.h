/* The body of a Rollout. Each file that includes it is compiled for one width of Lanes. No lane
 * depends on another, so the width changes only the speed. */
#pragma once

#include "client/bots/rally/duel.h"
#include "client/bots/rally/motion.h"
#include "client/bots/rally/policy.h"

#include <string.h>

/* A plan is judged at these shares of its length. The early ones count most: the further a plan
 * runs, the more it relies on an opponent that does not answer it. */
static const struct {
  float share, weight;
} CHECKPOINTS[] = {{0.23F, 0.45F}, {0.45F, 0.35F}, {1, 0.2F}};

/* Seconds charged for each tick that overrides the policy, so that needless changes are dropped. */
static const float OVERRIDE_COST_S = 0.0025F;

typedef struct Actions {
  Lanes manual, turn, pedal;
} Actions;

LANES_INLINE Lanes load(const float *values) {
  Lanes lanes;
  memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

LANES_INLINE void store(float *values, Lanes lanes) {
  memcpy(values, &lanes, sizeof lanes);
}

LANES_INLINE Actions patched(Actions actions, const Patch *patches, int first, int tick) {
  for (int i = 0; i < ROLLOUT_PATCHES; i++) {
    const Patch *patch = &patches[i];
    LaneMask covers =
        (load(patch->from + first) <= (float)tick) & (load(patch->to + first) > (float)tick);
    actions.manual = lanes_pick(covers, load(patch->manual + first), actions.manual);
    actions.turn = lanes_pick(covers, load(patch->turn + first), actions.turn);
    actions.pedal = lanes_pick(covers, load(patch->pedal + first), actions.pedal);
  }
  return actions;
}

/* The steering state whose turn rate, after one tick, is nearest to `wanted`. */
LANES_INLINE Lanes nearest_steer(const RaceScene *scene, Lanes rate, Lanes wanted) {
  float change = scene->rot_accel * PLAN_TICK_S;
  Lanes side = lanes_signed(lanes_of(1), wanted);
  Lanes low = rate * side - change;
  Lanes high = rate * side + change;
  Lanes straight = lanes_min(lanes_positive(low), high);
  Lanes soft = lanes_min(lanes_max(lanes_of(scene->turn), low), high);
  Lanes hard = lanes_min(lanes_max(lanes_of(scene->hard_turn), low), high);
  Lanes twice = 2 * lanes_abs(wanted);
  /* Where two states do the same for now, the one nearer to `wanted` is safer if it has to last. */
  Lanes is_soft = lanes_where(
      twice > lanes_pick(straight == soft, lanes_of(scene->turn), straight + soft), lanes_of(1));
  return side *
         lanes_pick(twice > lanes_pick(soft == hard, lanes_of(scene->turn + scene->hard_turn),
                                       soft + hard),
                    lanes_of(2), is_soft);
}

LANES_INLINE Lanes steady_rate(const RaceScene *scene, Lanes steer) {
  Lanes size = lanes_abs(steer);
  return lanes_signed(lanes_pick(size > 1, lanes_of(scene->hard_turn), size * scene->turn), steer);
}

/* The part of a batch that fits the lanes. */
typedef struct Simulation {
  const RaceScene *scene;
  const RoverPlan *const *plans;
  const Variations *variations;
  int first; /* variation */
  int count; /* of rovers that move */
  RoverLanes runners[ROLLOUT_ROVERS];
  Lanes rates[ROLLOUT_ROVERS], pedals[ROLLOUT_ROVERS]; /* wanted for the coming step */
  Lanes overrides[2]; /* ticks for which each varied rover has overruled its policy */
  LaneMask duels_met;
} Simulation;

LANES_INLINE void decide(Simulation *simulation, int tick, int ticks) {
  const RaceScene *scene = simulation->scene;
  float now_s = (float)tick * PLAN_TICK_S;
  for (int i = 0; i < simulation->count; i++) {
    RoverLanes *runner = &simulation->runners[i];
    Lanes first_cell = scene->rovers[i].blocks ? runner->station_cell : runner->beacon_cell;
    route_read(scene->routes->waypoints, route_cell(scene->routes, runner->at, first_cell),
               &runner->waypoint);
  }
  Lanes gaps[2];
  for (int team = 0; team < 2; team++)
    gaps[team] = lane_vec_length(lane_vec_sub(simulation->runners[scene->leaders[team]].at,
                                              simulation->runners[scene->leaders[!team] ^ 1].at));
  for (int i = 0; i < simulation->count; i++) {
    int team = i / 2;
    const Action *action = &simulation->plans[i]->actions[tick];
    Actions actions = {lanes_of(action->manual), lanes_of(action->turn), lanes_of(action->pedal)};
    if (team == simulation->variations->team) {
      actions = patched(actions, simulation->variations->patches[i % 2], simulation->first, tick);
      simulation->overrides[i % 2] +=
          (actions.manual + lanes_min(lanes_abs(actions.turn), lanes_of(1)) +
           lanes_abs(actions.pedal)) *
          (float)ticks;
    }
    const SceneRover *rover = &scene->rovers[i];
    int rival = scene->leaders[!team];
    bool evades = !scene->alone && i == scene->leaders[team];
    Intent intent = rover->blocks
                        ? policy_block(scene, rover, &simulation->runners[i],
                                       &simulation->runners[rival], gaps[!team], now_s)
                        : policy_race(scene, rover, &simulation->runners[i],
                                      &simulation->runners[rival ^ 1], evades, gaps[team], now_s);
    simulation->rates[i] =
        lanes_clamp((intent.error * (1 - actions.manual) + actions.turn) * STEERING_GAIN,
                    -scene->hard_turn, scene->hard_turn);
    simulation->pedals[i] = lanes_clamp(intent.pedal + 2 * actions.pedal, -1, 1);
  }
}

/* Later steps may turn at any rate, as a mix of steering states would. The first is sent. */
LANES_INLINE void round_to_controls(Simulation *simulation, Outcomes *outcomes) {
  for (int i = 0; i < 2; i++) {
    Lanes steer =
        nearest_steer(simulation->scene, simulation->runners[i].turn_rate, simulation->rates[i]);
    simulation->rates[i] = steady_rate(simulation->scene, steer);
    store(outcomes->steer[i] + simulation->first, steer);
    store(outcomes->pedal[i] + simulation->first, simulation->pedals[i]);
  }
}

LANES_INLINE void move(Simulation *simulation, float now_s, float step_s) {
  const RaceScene *scene = simulation->scene;
  RoverLanes *runners = simulation->runners;
  for (int i = 0; i < simulation->count; i++)
    motion_drive(scene, &runners[i], simulation->rates[i], simulation->pedals[i], now_s, step_s);
  for (int i = 0; i < simulation->count; i++) {
    for (int j = i + 1; j < simulation->count; j++) {
      LaneMask hit = motion_collide(scene, &runners[i], &runners[j], now_s, step_s);
      if ((i ^ j) != (scene->leaders[0] ^ scene->leaders[1] ^ 1))
        simulation->duels_met |= hit;
    }
  }
  for (int i = 0; i < simulation->count; i++)
    motion_finish(scene, i, &runners[i], now_s, step_s);
}

LANES_INLINE void report(const Simulation *simulation, const Lanes totals_s[2],
                         Outcomes *outcomes) {
  const RaceScene *scene = simulation->scene;
  int team = simulation->variations->team;
  for (int i = 0; i < 2; i++) {
    Lanes worth_s = scene->alone                           ? -totals_s[i]
                    : 2 * team + i == scene->leaders[team] ? -totals_s[team]
                                                           : totals_s[!team];
    store(outcomes->worth_s[i] + simulation->first,
          worth_s - simulation->overrides[i] * OVERRIDE_COST_S);
  }
  store(outcomes->duels_met + simulation->first, lanes_where(simulation->duels_met, lanes_of(1)));
}

LANES_INLINE void simulate(Simulation *simulation, Outcomes *outcomes) {
  const RaceScene *scene = simulation->scene;
  for (int i = 0; i < ROLLOUT_ROVERS; i++)
    runner_place(&simulation->runners[i], &scene->rovers[i]);
  simulation->overrides[0] = simulation->overrides[1] = lanes_of(0);
  simulation->duels_met = (LaneMask){0};
  int judged = 0;
  Lanes totals_s[2] = {{0}};
  for (int tick = 0; tick < scene->ticks;) {
    int ticks = tick < scene->fine_ticks ? 1 : 2;
    decide(simulation, tick, ticks);
    if (!tick)
      round_to_controls(simulation, outcomes);
    move(simulation, (float)tick * PLAN_TICK_S, (float)ticks * PLAN_TICK_S);
    tick += ticks;
    if ((float)tick < CHECKPOINTS[judged].share * (float)scene->ticks)
      continue;
    for (int team = 0; team < 2; team++)
      totals_s[team] +=
          CHECKPOINTS[judged].weight *
          expected_finish(scene, simulation->runners, team, (float)tick * PLAN_TICK_S);
    judged++;
  }
  report(simulation, totals_s, outcomes);
}

LANES_INLINE void roll_out(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                           const Variations *variations, Outcomes *outcomes) {
  Simulation simulation;
  simulation.scene = scene;
  simulation.plans = plans;
  simulation.variations = variations;
  simulation.count = scene->alone ? 2 : ROLLOUT_ROVERS;
  for (simulation.first = 0; simulation.first < ROLLOUT_BATCH; simulation.first += LANE_COUNT)
    simulate(&simulation, outcomes);
}
