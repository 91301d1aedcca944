#include "client/bots/rally/planner.h"

#include <string.h>

/* Steps of one tick, then of two. Against an opponent, looking further plays worse. */
enum { FINE_STEPS = 4, COARSE_STEPS = 4, COARSE_STEPS_ALONE = 8 };
static const double BREADTH = 1.25; /* scenarios, for the square root of the batches */
/* The weight of the worst scenario beside the mean of all. */
static const float RACER_CAUTION = 0.85F, BLOCKER_CAUTION = 0.3F;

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

/* What each variation is worth, over all that the other team might do. */
typedef struct Scores {
  float duels_s[2][ROLLOUT_BATCH];
  bool duels_met[ROLLOUT_BATCH];
} Scores;

static void judge(const Climb *climb, const Variations *variations, Outcomes *outcomes,
                  Scores *scores) {
  Rollout *rollout = rollout_fastest();
  const RoverPlan *plans[ROLLOUT_ROVERS];
  float sums[2][ROLLOUT_BATCH] = {0};
  float worsts[2][ROLLOUT_BATCH] = {0};
  *scores = (Scores){0};
  for (int scenario = 0; scenario < climb->against_count; scenario++) {
    for (int i = 0; i < ROLLOUT_ROVERS; i++)
      plans[i] = &(i / 2 == climb->team ? climb->plan : &climb->against[scenario])->rovers[i % 2];
    rollout(climb->scene, plans, variations, outcomes);
    for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
      scores->duels_met[lane] |= outcomes->duels_met[lane] > 0;
      for (int i = 0; i < 2; i++) {
        float worth_s = outcomes->worth_s[i][lane];
        sums[i][lane] += worth_s;
        worsts[i][lane] = scenario && worsts[i][lane] < worth_s ? worsts[i][lane] : worth_s;
      }
    }
  }
  for (int i = 0; i < 2; i++) {
    float worst =
        2 * climb->team + i == climb->scene->leaders[climb->team] ? RACER_CAUTION : BLOCKER_CAUTION;
    for (int lane = 0; lane < ROLLOUT_BATCH; lane++)
      scores->duels_s[i][lane] =
          sums[i][lane] * (1 - worst) / (float)climb->against_count + worsts[i][lane] * worst;
  }
}

/* Duels that do not meet are independent, so each rover can take its own best variation: one batch
 * then does the work of two. Otherwise a variation is taken for both rovers or for neither. */
static void choose(const Scores *scores, int lanes[2]) {
  const float *first = scores->duels_s[0];
  const float *second = scores->duels_s[1];
  int apart[2] = {-1, -1};
  int together = 0;
  for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
    if (first[lane] + second[lane] > first[together] + second[together])
      together = lane;
    for (int i = 0; i < 2 && !scores->duels_met[lane]; i++)
      if (apart[i] < 0 || scores->duels_s[i][lane] > scores->duels_s[i][apart[i]])
        apart[i] = lane;
  }
  bool separate =
      apart[0] >= 0 && first[apart[0]] + second[apart[1]] > first[together] + second[together];
  for (int i = 0; i < 2; i++)
    lanes[i] = separate ? apart[i] : together;
}

static void climb_for(Climb *climb, int batches) {
  Variations variations;
  variations.team = climb->team;
  while (batches--) {
    for (int i = 0; i < 2; i++)
      plan_vary(&climb->plan->rovers[i], climb->scene, climb->random, variations.patches[i]);
    Outcomes outcomes;
    Scores scores;
    judge(climb, &variations, &outcomes, &scores);
    int lanes[2];
    choose(&scores, lanes);
    for (int i = 0; i < 2; i++) {
      plan_apply(&climb->plan->rovers[i], variations.patches[i], lanes[i]);
      climb->controls[i] =
          (RoverControls){(int8_t)outcomes.pedal[i][lanes[i]], (int8_t)outcomes.steer[i][lanes[i]]};
    }
  }
}

/* Replaces the oldest scenario by the other team's answer to the plan as it now is. */
static void answer_as_rival(Planner *planner, const RaceScene *scene, int count) {
  planner->next_scenario = (planner->next_scenario + 1) % count;
  Climb rival = {.scene = scene,
                 .random = &planner->random,
                 .team = 1,
                 .plan = &planner->scenarios[planner->next_scenario],
                 .against = &planner->own,
                 .against_count = 1};
  climb_for(&rival, 1);
}

void planner_decide(Planner *planner, RaceScene *scene, int64_t tick, double batches,
                    RoverControls controls[2]) {
  /* Pairs of ticks keep their places in the race, so that a plan means the same at the next `T`. */
  scene->fine_ticks = FINE_STEPS + (int)(tick & 1);
  scene->ticks = scene->fine_ticks + 2 * (scene->alone ? COARSE_STEPS_ALONE : COARSE_STEPS);
  int count = scene->alone ? 1 : (int)clamp(sqrt(batches) * BREADTH, 2, PLANNER_SCENARIOS);
  for (int i = 0; i < 2; i++) {
    plan_shift(&planner->own.rovers[i], tick - planner->tick);
    for (int scenario = 0; scenario < count; scenario++)
      plan_shift(&planner->scenarios[scenario].rovers[i], tick - planner->tick);
  }
  planner->tick = tick;

  /* A round renews only one scenario: renewing more leaves them too much alike. */
  int round_batches = count + !scene->alone;
  Climb own = {.scene = scene,
               .random = &planner->random,
               .plan = &planner->own,
               .against = planner->scenarios,
               .against_count = count};
  planner->credit += batches;
  do {
    if (!scene->alone)
      answer_as_rival(planner, scene, count);
    climb_for(&own, 1);
    planner->credit = greater(planner->credit - round_batches, 0);
  } while (planner->credit >= round_batches);
  memcpy(controls, own.controls, sizeof own.controls);
}
