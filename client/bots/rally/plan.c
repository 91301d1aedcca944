#include "client/bots/rally/plan.h"

#include <string.h>

/* The shares of patches that return to the policy, that stretch an action of the plan, that follow
 * on from the patch before, and that are left out. */
static const float RESET_SHARE = 0.15F, STRETCH_SHARE = 0.25F;
static const float CHAINED_SHARE = 0.5F, EMPTY_SHARE = 0.25F;
enum { LONGEST_PATCH_TICKS = 7 };

typedef struct Change {
  int from, to;
  Action action;
} Change;

void plan_shift(RoverPlan *plan, int64_t elapsed) {
  size_t ticks = elapsed < 0 || elapsed > PLAN_TICKS ? PLAN_TICKS : (size_t)elapsed;
  memmove(plan->actions, plan->actions + ticks, (PLAN_TICKS - ticks) * sizeof *plan->actions);
  memset(plan->actions + PLAN_TICKS - ticks, 0, ticks * sizeof *plan->actions);
}

/* Takes eight bits, as a number from 0 to just under 1. */
static float draw(uint64_t *bits) {
  float share = (float)(*bits & 0xff) / 256;
  *bits >>= 8;
  return share;
}

static Action random_action(const RaceScene *scene, uint64_t *bits) {
  static const float PEDALS[] = {0, 0, 0, 0, 1, 1, -1, -1};
  float soft = scene->turn / STEERING_GAIN;
  float turn = 2 * draw(bits) - 1;
  const Action actions[] = {
      {1, 1, 0},           {1, -1, 0},          {1, turn * 2 * soft, 0}, {1, 0, 0},
      {0, turn * 0.9F, 0}, {0, turn * 0.4F, 0}, {0, turn * 0.15F, 0},    {0, 0, 0}};
  Action action = actions[(int)(draw(bits) * 8)];
  action.pedal = PEDALS[(int)(draw(bits) * 8)];
  return action;
}

/* `before` is the variation's previous change, or NULL. Early and short changes are likelier. */
static Change random_change(const RoverPlan *plan, const RaceScene *scene, const Change *before,
                            uint64_t bits) {
  float start = draw(&bits);
  float length = draw(&bits);
  float kind = draw(&bits);
  float stretch = draw(&bits);
  int from = before && kind < CHAINED_SHARE && before->to < scene->ticks
                 ? before->to
                 : (int)(start * start * (float)(scene->ticks - 2));
  if (!before && kind < RESET_SHARE)
    return (Change){.from = stretch < 0.5F ? 0 : from, .to = scene->ticks};
  if (before && kind >= 1 - EMPTY_SHARE)
    return (Change){0};
  int to = (int)lesser(from + 1 + (int)(length * length * LONGEST_PATCH_TICKS), scene->ticks);
  if (stretch >= STRETCH_SHARE)
    return (Change){from, to, random_action(scene, &bits)};
  return (Change){from, to, plan->actions[from && stretch < STRETCH_SHARE / 2 ? from - 1 : to]};
}

void plan_vary(const RoverPlan *plan, const RaceScene *scene, Random *random, Patch *patches) {
  for (int lane = 0; lane < ROLLOUT_BATCH; lane++) {
    Change change = {0};
    for (int i = 0; i < ROLLOUT_PATCHES; i++) {
      if (lane)
        change = random_change(plan, scene, i ? &change : NULL, random_next(random));
      patches[i].from[lane] = (float)change.from;
      patches[i].to[lane] = (float)change.to;
      patches[i].manual[lane] = change.action.manual;
      patches[i].turn[lane] = change.action.turn;
      patches[i].pedal[lane] = change.action.pedal;
    }
  }
}

void plan_apply(RoverPlan *plan, const Patch *patches, int variation) {
  for (const Patch *patch = patches; patch < patches + ROLLOUT_PATCHES; patch++)
    for (int tick = (int)patch->from[variation]; tick < (int)patch->to[variation]; tick++)
      plan->actions[tick] =
          (Action){patch->manual[variation], patch->turn[variation], patch->pedal[variation]};
}
