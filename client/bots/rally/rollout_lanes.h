/* The body of a Rollout. Each file that includes it is compiled for one width of Lanes. No lane
 * depends on another, so the width changes only the speed. */
#pragma once

#include "client/bots/rally/motion.h"
#include "client/bots/rally/prospects.h"
#include "client/bots/rally/reflex.h"

#include <string.h>

typedef struct Deeds {
  Lanes manual, turn, pedal;
} Deeds;

LANES_INLINE Lanes load(const float *values) {
  Lanes lanes;
  memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

LANES_INLINE void store(float *values, Lanes lanes) {
  memcpy(values, &lanes, sizeof lanes);
}

LANES_INLINE Deeds patched(Deeds deeds, const Patch *patches, int first, int tick) {
  for (int i = 0; i < ROLLOUT_PATCHES; i++) {
    const Patch *patch = &patches[i];
    LaneMask covers =
        (load(patch->from + first) <= (float)tick) & (load(patch->to + first) > (float)tick);
    deeds.manual = lanes_pick(covers, load(patch->manual + first), deeds.manual);
    deeds.turn = lanes_pick(covers, load(patch->turn + first), deeds.turn);
    deeds.pedal = lanes_pick(covers, load(patch->pedal + first), deeds.pedal);
  }
  return deeds;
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
typedef struct Heat {
  const RaceScene *scene;
  const RoverPlan *const *plans;
  const Variations *variations;
  int first; /* variation */
  int count; /* of rovers that move */
  Runner runners[ROLLOUT_ROVERS];
  Lanes rates[ROLLOUT_ROVERS], pedals[ROLLOUT_ROVERS]; /* wanted for the coming step */
  Lanes fuss[2]; /* ticks for which each varied rover has overruled its reflex */
  LaneMask entangled;
} Heat;

LANES_INLINE void decide(Heat *heat, int tick, int ticks) {
  const RaceScene *scene = heat->scene;
  float now_s = (float)tick * PLAN_TICK_S;
  for (int i = 0; i < heat->count; i++) {
    Runner *runner = &heat->runners[i];
    Lanes first_cell = scene->rovers[i].blocks ? runner->station_cell : runner->beacon_cell;
    route_read(scene->routes->waypoints, route_cell(scene->routes, runner->at, first_cell), &runner->waypoint);
  }
  Lanes gaps[2];
  for (int team = 0; team < 2; team++)
    gaps[team] = pair_length(pair_sub(heat->runners[scene->leaders[team]].at, heat->runners[scene->leaders[!team] ^ 1].at));
  for (int i = 0; i < heat->count; i++) {
    int team = i / 2;
    const Deed *deed = &heat->plans[i]->deeds[tick];
    Deeds deeds = {lanes_of(deed->manual), lanes_of(deed->turn), lanes_of(deed->pedal)};
    if (team == heat->variations->team) {
      deeds = patched(deeds, heat->variations->patches[i % 2], heat->first, tick);
      heat->fuss[i % 2] += (deeds.manual + lanes_min(lanes_abs(deeds.turn), lanes_of(1)) + lanes_abs(deeds.pedal)) * (float)ticks;
    }
    const SceneRover *rover = &scene->rovers[i];
    int rival = scene->leaders[!team];
    bool evades = !scene->alone && i == scene->leaders[team];
    Urge urge = rover->blocks
            ? reflex_block(scene, rover, &heat->runners[i], &heat->runners[rival], gaps[!team], now_s)
            : reflex_race(scene, rover, &heat->runners[i], &heat->runners[rival ^ 1], evades, gaps[team], now_s);
    heat->rates[i] = lanes_clamp((urge.error * (1 - deeds.manual) + deeds.turn) * tuning.gain,
                           -scene->hard_turn, scene->hard_turn);
    heat->pedals[i] = lanes_clamp(urge.pedal + 2 * deeds.pedal, -1, 1);
  }
}

/* Later steps may turn at any rate, as a mix of steering states would. The first is sent. */
LANES_INLINE void round_to_controls(Heat *heat, Outcomes *outcomes) {
  for (int i = 0; i < 2; i++) {
    Lanes steer = nearest_steer(heat->scene, heat->runners[i].turn_rate, heat->rates[i]);
    heat->rates[i] = steady_rate(heat->scene, steer);
    store(outcomes->steer[i] + heat->first, steer);
    store(outcomes->pedal[i] + heat->first, heat->pedals[i]);
  }
}

LANES_INLINE void move(Heat *heat, float now_s, float step_s) {
  const RaceScene *scene = heat->scene;
  Runner *runners = heat->runners;
  for (int i = 0; i < heat->count; i++)
    motion_drive(scene, &runners[i], heat->rates[i], heat->pedals[i], now_s, step_s);
  for (int i = 0; i < heat->count; i++) {
    for (int j = i + 1; j < heat->count; j++) {
      LaneMask hit = motion_collide(scene, &runners[i], &runners[j], now_s, step_s);
      if ((i ^ j) != (scene->leaders[0] ^ scene->leaders[1] ^ 1))
        heat->entangled |= hit;
    }
  }
  for (int i = 0; i < heat->count; i++)
    motion_finish(scene, i, &runners[i], now_s, step_s);
}

LANES_INLINE void report(const Heat *heat, const Lanes totals_s[2], Outcomes *outcomes) {
  const RaceScene *scene = heat->scene;
  int team = heat->variations->team;
  for (int i = 0; i < 2; i++) {
    Lanes worth_s = scene->alone ? -totals_s[i] : 2 * team + i == scene->leaders[team] ? -totals_s[team] * tuning.own_w : totals_s[!team];
    store(outcomes->worth_s[i] + heat->first, worth_s - heat->fuss[i] * tuning.fuss);
  }
  store(outcomes->entangled + heat->first, lanes_where(heat->entangled, lanes_of(1)));
}

LANES_INLINE void run_heat(Heat *heat, Outcomes *outcomes) {
  const RaceScene *scene = heat->scene;
  for (int i = 0; i < ROLLOUT_ROVERS; i++)
    runner_place(&heat->runners[i], &scene->rovers[i]);
  heat->fuss[0] = heat->fuss[1] = lanes_of(0);
  heat->entangled = (LaneMask){0};
  const float weights[] = {tuning.w1, tuning.w2, 1 - tuning.w1 - tuning.w2};
  int judged = 0;
  Lanes totals_s[2] = {{0}};
  for (int tick = 0; tick < scene->ticks;) {
    int ticks = tick < scene->fine_ticks ? 1 : 2;
    decide(heat, tick, ticks);
    if (!tick)
      round_to_controls(heat, outcomes);
    move(heat, (float)tick * PLAN_TICK_S, (float)ticks * PLAN_TICK_S);
    tick += ticks;
    if (3 * tick >= (judged + 1) * scene->ticks)
      prospects_add(scene, heat->runners, (float)tick * PLAN_TICK_S, weights[judged++], totals_s);
  }
  report(heat, totals_s, outcomes);
}

LANES_INLINE void roll_out(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                           const Variations *variations, Outcomes *outcomes) {
  Heat heat;
  heat.scene = scene;
  heat.plans = plans;
  heat.variations = variations;
  heat.count = scene->alone ? 2 : ROLLOUT_ROVERS;
  for (heat.first = 0; heat.first < ROLLOUT_BATCH; heat.first += LANE_COUNT)
    run_heat(&heat, outcomes);
}
