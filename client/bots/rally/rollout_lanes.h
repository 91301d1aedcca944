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

LANES_INLINE Deeds patched(Deeds deeds, const Variations *variations, int first, int tick) {
  for (int i = 0; i < ROLLOUT_PATCHES; i++) {
    const Patch *patch = &variations->patches[i];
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

LANES_INLINE void roll_out_lanes(const RaceScene *scene,
                                 const RoverPlan *const plans[ROLLOUT_ROVERS],
                                 const Variations *variations, int first, Outcomes *outcomes) {
  Runner runners[ROLLOUT_ROVERS];
  for (int i = 0; i < ROLLOUT_ROVERS; i++)
    runner_place(&runners[i], &scene->rovers[i]);
  prospects_lead(scene, runners, 0);
  const float weights[] = {tuning.w1, tuning.w2, 1 - tuning.w1 - tuning.w2};
  int judged = 0;
  Lanes lead_s = {0};
  Lanes fuss = {0};
  for (int tick = 0; tick < scene->ticks;) {
    int ticks = tick < scene->fine_ticks ? 1 : 2;
    float now_s = (float)tick * PLAN_TICK_S;
    float step_s = (float)ticks * PLAN_TICK_S;
    Lanes rates[ROLLOUT_ROVERS];
    Lanes pedals[ROLLOUT_ROVERS];
#pragma GCC unroll 4
    for (int i = 0; i < ROLLOUT_ROVERS; i++) {
      const Deed *deed = &plans[i]->deeds[tick];
      Deeds deeds = {lanes_of(deed->manual), lanes_of(deed->turn), lanes_of(deed->pedal)};
      if (i == variations->rover) {
        deeds = patched(deeds, variations, first, tick);
        fuss += (deeds.manual + lanes_min(lanes_abs(deeds.turn), lanes_of(1)) +
                 lanes_abs(deeds.pedal)) *
                (float)ticks;
      }
      int rival = scene->leaders[i < 2];
      Urge urge =
          plans[i]->blocks
              ? reflex_block(scene, &scene->rovers[i], &runners[i], &runners[rival], now_s)
              : reflex_race(scene, &scene->rovers[i], &runners[i], &runners[rival ^ 1], now_s);
      rates[i] = lanes_clamp((urge.error * (1 - deeds.manual) + deeds.turn) * tuning.gain,
                             -scene->hard_turn, scene->hard_turn);
      pedals[i] = lanes_clamp(urge.pedal + 2 * deeds.pedal, -1, 1);
    }
    for (int i = 0; i < 2 && tick < 1 + (int)tuning.a; i++) {
      Lanes steer = nearest_steer(scene, runners[i].turn_rate, rates[i]);
      rates[i] = steady_rate(scene, steer);
      if (tick)
        continue;
      store(outcomes->steer[i] + first, steer);
      store(outcomes->pedal[i] + first, pedals[i]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < ROLLOUT_ROVERS; i++)
      motion_drive(scene, &runners[i], rates[i], pedals[i], now_s, step_s);
    for (int i = 0; i < ROLLOUT_ROVERS; i++)
      for (int j = i + 1; j < ROLLOUT_ROVERS; j++)
        motion_collide(scene, &runners[i], &runners[j], now_s, step_s);
#pragma GCC unroll 4
    for (int i = 0; i < ROLLOUT_ROVERS; i++)
      motion_finish(scene, i, &runners[i], now_s, step_s);
    tick += ticks;
    if (3 * tick >= (judged + 1) * scene->ticks)
      lead_s += weights[judged++] * prospects_lead(scene, runners, now_s + step_s);
  }
  store(outcomes->lead_s + first, (variations->rover < 2 ? lead_s : -lead_s) - fuss * tuning.fuss);
}

LANES_INLINE void roll_out(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                           const Variations *variations, Outcomes *outcomes) {
  for (int first = 0; first < ROLLOUT_BATCH; first += LANE_COUNT)
    roll_out_lanes(scene, plans, variations, first, outcomes);
}
