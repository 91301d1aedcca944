#include "client/bots/rally/planner.h"

#include "client/bots/rally/tuning.h"
#include "common/base/geometry.h"

#include <string.h>

Tuning tuning = {
#define X(n, v) v,
    TUNING_LIST
#undef X
};

/* One team's plan, being improved against some of the other team's. */
typedef struct Climb {
  const RaceScene *scene;
  Random *random;
  int team;
  TeamPlan *plan;
  const TeamPlan *against;
  int against_count;
  float value;
  RoverControls controls[2];
} Climb;

static void shift(TeamPlan *plan, int64_t elapsed) {
  size_t ticks = elapsed < 0 || elapsed > PLAN_TICKS ? PLAN_TICKS : (size_t)elapsed;
  for (int i = 0; i < 2; i++) {
    Deed *deeds = plan->rovers[i].deeds;
    memmove(deeds, deeds + ticks, (PLAN_TICKS - ticks) * sizeof *deeds);
    memset(deeds + PLAN_TICKS - ticks, 0, ticks * sizeof *deeds);
  }
}

/* Takes eight bits, as a number from 0 to just under 1. */
static float draw(uint64_t *bits) {
  float share = (float)(*bits & 0xff) / 256;
  *bits >>= 8;
  return share;
}

static Deed random_deed(const RaceScene *scene, uint64_t *bits) {
  static const float PEDALS[] = {0, 0, 0, 0, 1, 1, -1, -1};
  float soft = scene->turn / tuning.gain;
  float turn = 2 * draw(bits) - 1;
  const Deed deeds[] = {
      {1, 1, 0},           {1, -1, 0},          {1, turn * 2 * soft, 0}, {1, 0, 0},
      {0, turn * 0.9F, 0}, {0, turn * 0.4F, 0}, {0, turn * 0.15F, 0},    {0, 0, 0}};
  Deed deed = deeds[(int)(draw(bits) * 8)];
  deed.pedal = PEDALS[(int)(draw(bits) * 8)];
  return deed;
}

static void set_patch(Patch *patch, int lane, int from, int to, Deed deed) {
  patch->from[lane] = (float)from;
  patch->to[lane] = (float)to;
  patch->manual[lane] = deed.manual;
  patch->turn[lane] = deed.turn;
  patch->pedal[lane] = deed.pedal;
}

/* The first variation is the plan as it is. */
static void vary(const Climb *climb, const RoverPlan *plan, Variations *variations) {
  int ticks = climb->scene->ticks;
  for (int i = 0; i < ROLLOUT_PATCHES; i++)
    set_patch(&variations->patches[i], 0, 0, 0, (Deed){0});
  for (int lane = 1; lane < ROLLOUT_BATCH; lane++) {
    int to = 0;
    for (int i = 0; i < ROLLOUT_PATCHES; i++) {
      uint64_t bits = random_next(climb->random);
      float start = draw(&bits);
      float length = draw(&bits);
      float kind = draw(&bits);
      int from = i && kind < tuning.chain ? to : (int)(start * start * (float)(ticks - 4));
      to = i && kind > 0.75F ? from : from + 1 + (int)(length * length * tuning.length);
      Deed deed = random_deed(climb->scene, &bits);
      float tweak = draw(&bits);
      if (tweak < 0.25F) {
        float pedal = deed.pedal;
        deed = plan->deeds[(int)clamp(tweak < 0.125F ? from - 1 : to, 0, ticks - 1)];
        if (kind * 256 == 4 * floorf(kind * 64))
          deed.pedal = pedal;
      }
      set_patch(&variations->patches[i], lane, from, to, deed);
    }
  }
}

static void apply(RoverPlan *plan, const Variations *variations, int lane, int ticks) {
  for (const Patch *patch = variations->patches; patch < variations->patches + ROLLOUT_PATCHES;
       patch++)
    for (int tick = (int)patch->from[lane]; tick < (int)patch->to[lane] && tick < ticks; tick++)
      plan->deeds[tick] = (Deed){patch->manual[lane], patch->turn[lane], patch->pedal[lane]};
}

static float fuss_of(const RoverPlan *plan, int ticks) {
  float fuss = 0;
  for (const Deed *deed = plan->deeds; deed < plan->deeds + ticks; deed++)
    fuss += deed->manual + (float)lesser(fabsf(deed->turn), 1) + fabsf(deed->pedal);
  return fuss * tuning.fuss;
}

/* Tries a batch of variations on `base` as the plan of one of the team's rovers. */
static void climb_once(Climb *climb, int member, const RoverPlan *base) {
  Rollout *rollout = rollout_fastest();
  Variations variations;
  variations.rover = 2 * climb->team + member;
  vary(climb, base, &variations);
  const RoverPlan *plans[ROLLOUT_ROVERS];
  plans[variations.rover] = base;
  plans[variations.rover ^ 1] = &climb->plan->rovers[!member];
  float sums[ROLLOUT_BATCH] = {0};
  float worsts[ROLLOUT_BATCH];
  Outcomes outcomes;
  for (int i = 0; i < climb->against_count; i++) {
    plans[2 * !climb->team] = &climb->against[i].rovers[0];
    plans[2 * !climb->team + 1] = &climb->against[i].rovers[1];
    rollout(climb->scene, plans, &variations, &outcomes);
    for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
      sums[lane] += outcomes.lead_s[lane];
      worsts[lane] =
          i && worsts[lane] < outcomes.lead_s[lane] ? worsts[lane] : outcomes.lead_s[lane];
    }
  }
  float fuss = fuss_of(plans[variations.rover ^ 1], climb->scene->ticks);
  int best = -1;
  for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
    float value = sums[lane] * (1 - tuning.worst) / (float)climb->against_count +
                  worsts[lane] * tuning.worst - fuss;
    if (value > climb->value) {
      climb->value = value;
      best = lane;
    }
  }
  if (best < 0)
    return;
  RoverPlan *plan = &climb->plan->rovers[member];
  memmove(plan, base, sizeof *plan);
  apply(plan, &variations, best, climb->scene->ticks);
  for (int i = 0; i < 2; i++)
    climb->controls[i] =
        (RoverControls){(int8_t)outcomes.pedal[i][best], (int8_t)outcomes.steer[i][best]};
}

static void climb_for(Climb *climb, int batches) {
  const RaceScene *scene = climb->scene;
  int leader = scene->leaders[climb->team] & 1;
  climb->value = -INFINITY;
  int member = 0;
  for (int i = 0; i < batches; i++) {
    uint64_t bits = random_next(climb->random);
    member = i % 2 ? !member : draw(&bits) < 0.5F;
    const RoverPlan *plan = &climb->plan->rovers[member];
    if (i && draw(&bits) < 0.15F + tuning.b) {
      bool blocks = member != leader && !scene->alone && draw(&bits) < tuning.p_block;
      climb_once(climb, member, &(RoverPlan){.blocks = blocks});
    } else {
      climb_once(climb, member, plan);
    }
  }
}

static void carry_on(TeamPlan *plan, int leader, int64_t elapsed) {
  shift(plan, elapsed);
  RoverPlan *racer = &plan->rovers[leader & 1];
  if (racer->blocks)
    *racer = (RoverPlan){0};
}

static int spend(double *credit, double earned, int price) {
  *credit += earned;
  int count = (int)(*credit / price);
  *credit -= count * price;
  return count;
}

void planner_decide(Planner *planner, RaceScene *scene, int64_t tick, double batches,
                    RoverControls controls[2]) {
  /* Pairs of ticks keep their places in the race, so that a plan means the same at the next `T`. */
  scene->fine_ticks = (int)tuning.fine + (int)(tick & 1);
  scene->ticks = scene->fine_ticks + 2 * (int)tuning.coarse;
  int count = scene->alone ? 1 : (int)tuning.scenarios;
  carry_on(&planner->own, scene->leaders[0], tick - planner->tick);
  for (int i = 0; i < count; i++)
    carry_on(&planner->scenarios[i], scene->leaders[1], tick - planner->tick);
  planner->tick = tick;

  double rival_share = scene->alone ? 0 : tuning.rival_share;
  int rounds = (int)clamp(batches / (4 * count), 1, tuning.rounds);
  Climb own = {scene, &planner->random, 0, &planner->own, planner->scenarios, count, 0, {{0}}};
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < (int)tuning.replace; i++) {
      planner->next_scenario = (planner->next_scenario + 1) % count;
      Climb rival = {scene,
                     &planner->random,
                     1,
                     &planner->scenarios[planner->next_scenario],
                     &planner->own,
                     1,
                     0,
                     {{0}}};
      climb_for(&rival, spend(&planner->credit[1],
                              batches * rival_share / rounds / (int)tuning.replace, 1));
    }
    int own_batches = spend(&planner->credit[0], batches * (1 - rival_share) / rounds, count);
    climb_for(&own, own_batches ? own_batches : 1);
  }
  memcpy(controls, own.controls, sizeof own.controls);
}
