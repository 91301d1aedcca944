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
static void vary(const Climb *climb, const RoverPlan *plan, Patch *patches) {
  int ticks = climb->scene->ticks;
  for (int i = 0; i < ROLLOUT_PATCHES; i++)
    set_patch(&patches[i], 0, 0, 0, (Deed){0});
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
      if (!i && kind < tuning.b) {
        set_patch(&patches[i], lane, tweak < 0.5F ? 0 : from, ticks, (Deed){0});
        to = tweak < 0.5F ? 0 : from;
        continue;
      }
      set_patch(&patches[i], lane, from, to, deed);
    }
  }
}

static void apply(RoverPlan *plan, const Patch *patches, int lane, int ticks) {
  for (const Patch *patch = patches; patch < patches + ROLLOUT_PATCHES;
       patch++)
    for (int tick = (int)patch->from[lane]; tick < (int)patch->to[lane] && tick < ticks; tick++)
      plan->deeds[tick] = (Deed){patch->manual[lane], patch->turn[lane], patch->pedal[lane]};
}

/* What each variation is worth, over all that the other team might do. */
typedef struct Verdicts {
  float duels_s[2][ROLLOUT_BATCH];
  bool entangled[ROLLOUT_BATCH];
} Verdicts;

static void judge(const Climb *climb, const Variations *variations, Outcomes *outcomes, Verdicts *verdicts) {
  Rollout *rollout = rollout_fastest();
  const RoverPlan *plans[ROLLOUT_ROVERS];
  float sums[2][ROLLOUT_BATCH] = {0};
  float worsts[2][ROLLOUT_BATCH] = {0};
  *verdicts = (Verdicts){0};
  for (int scenario = 0; scenario < climb->against_count; scenario++) {
    for (int i = 0; i < ROLLOUT_ROVERS; i++)
      plans[i] = &(i / 2 == climb->team ? climb->plan : &climb->against[scenario])->rovers[i % 2];
    rollout(climb->scene, plans, variations, outcomes);
    for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
      verdicts->entangled[lane] |= outcomes->entangled[lane] > 0;
      for (int i = 0; i < 2; i++) {
        float worth_s = outcomes->worth_s[i][lane];
        sums[i][lane] += worth_s;
        worsts[i][lane] = scenario && worsts[i][lane] < worth_s ? worsts[i][lane] : worth_s;
      }
    }
  }
  for (int i = 0; i < 2; i++) {
    float worst = 2 * climb->team + i == climb->scene->leaders[climb->team] ? tuning.worst : tuning.worst_b;
    for (int lane = 0; lane < ROLLOUT_BATCH; lane++)
      verdicts->duels_s[i][lane] = sums[i][lane] * (1 - worst) / (float)climb->against_count + worsts[i][lane] * worst;
  }
}

/* Duels that do not meet are independent, so each rover can take its own best variation: one batch
 * then does the work of two. Otherwise a variation is taken for both rovers or for neither. */
static void choose(const Verdicts *verdicts, int lanes[2]) {
  const float *first = verdicts->duels_s[0];
  const float *second = verdicts->duels_s[1];
  int apart[2] = {-1, -1};
  int together = 0;
  for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
    if (first[lane] + second[lane] > first[together] + second[together])
      together = lane;
    for (int i = 0; i < 2 && !verdicts->entangled[lane]; i++)
      if (apart[i] < 0 || verdicts->duels_s[i][lane] > verdicts->duels_s[i][apart[i]])
        apart[i] = lane;
  }
  bool separate = apart[0] >= 0 && first[apart[0]] + second[apart[1]] > first[together] + second[together];
  for (int i = 0; i < 2; i++)
    lanes[i] = separate ? apart[i] : together;
}

static void climb_for(Climb *climb, int batches) {
  Variations variations;
  variations.team = climb->team;
  while (batches--) {
    for (int i = 0; i < 2; i++)
      vary(climb, &climb->plan->rovers[i], variations.patches[i]);
    Outcomes outcomes;
    Verdicts verdicts;
    judge(climb, &variations, &outcomes, &verdicts);
    int lanes[2];
    choose(&verdicts, lanes);
    for (int i = 0; i < 2; i++) {
      apply(&climb->plan->rovers[i], variations.patches[i], lanes[i], climb->scene->ticks);
      climb->controls[i] = (RoverControls){(int8_t)outcomes.pedal[i][lanes[i]], (int8_t)outcomes.steer[i][lanes[i]]};
    }
  }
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
  shift(&planner->own, tick - planner->tick);
  for (int i = 0; i < count; i++)
    shift(&planner->scenarios[i], tick - planner->tick);
  planner->tick = tick;

  double rival_share = scene->alone ? 0 : tuning.rival_share;
  int rounds = (int)clamp(batches / (4 * count), 1, tuning.rounds);
  Climb own = {scene, &planner->random, 0, &planner->own, planner->scenarios, count, {{0}}};
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < (int)tuning.replace; i++) {
      planner->next_scenario = (planner->next_scenario + 1) % count;
      Climb rival = {scene,
                     &planner->random,
                     1,
                     &planner->scenarios[planner->next_scenario],
                     &planner->own,
                     1,
                     {{0}}};
      climb_for(&rival, spend(&planner->credit[1],
                              batches * rival_share / rounds / (int)tuning.replace, 1));
    }
    int own_batches = spend(&planner->credit[0], batches * (1 - rival_share) / rounds, count);
    climb_for(&own, own_batches ? own_batches : 1);
  }
  memcpy(controls, own.controls, sizeof own.controls);
}
