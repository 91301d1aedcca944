#include "server/games/lander/commands.h"

/* `more` and `less` move the power by a quarter of its range. */
enum { POWER_NOTCHES = 4 };

static const char *read_controls(const LanderMission *mission, Span *rest, LanderControls *asked) {
  const LanderPhysics *physics = &mission->physics;
  if (!span_number(rest, &asked->tilt) || !span_number(rest, &asked->power))
    return "expected a tilt and a power";
  if (fabs(asked->tilt) > physics->most_tilt)
    return "the tilt is out of range";
  if (asked->power < 0 || asked->power > physics->most_power)
    return "the power is out of range";
  if (mission->whole_numbers &&
      (asked->tilt != round(asked->tilt) || asked->power != round(asked->power)))
    return "this map takes whole numbers";
  return NULL;
}

static const char *take_plan(LanderHelm *helm, const LanderMission *mission, int64_t step,
                             Span *rest) {
  int64_t start_ms;
  if (!span_integer(rest, &start_ms) || start_ms < 0 || start_ms % mission->step_ms)
    return "a plan starts with the time of a step";
  helm->plan_start = start_ms / mission->step_ms;
  helm->late_steps = step > helm->plan_start ? step - helm->plan_start : 0;
  const char *cause;
  do {
    if (helm->plan_length == LANDER_PLAN_LIMIT)
      return "a plan holds at most 32 steps";
    cause = read_controls(mission, rest, &helm->plan[helm->plan_length++]);
  } while (!cause && span_trim(*rest).length);
  return cause;
}

static bool take_key(LanderHelm *helm, const LanderMission *mission, const LanderState *state,
                     Span word) {
  double full = mission->physics.most_power;
  double notch = mission->whole_numbers ? ceil(full / POWER_NOTCHES) : full / POWER_NOTCHES;
  if (span_is(word, "left") || span_is(word, "right")) {
    helm->turning = helm->tapped = span_is(word, "left") ? 1 : -1;
  } else if (span_is(word, "steady")) {
    if (helm->turning)
      helm->asked.tilt = state->controls.tilt;
    helm->turning = 0;
  } else if (span_is(word, "upright")) {
    helm->asked.tilt = helm->turning = helm->tapped = 0;
  } else if (span_is(word, "burn") || span_is(word, "cut")) {
    helm->asked.power = span_is(word, "burn") ? full : 0;
  } else if (span_is(word, "more") || span_is(word, "less")) {
    helm->asked.power += span_is(word, "more") ? notch : -notch;
  } else {
    return false;
  }
  return true;
}

const char *lander_helm_command(LanderHelm *helm, const LanderMission *mission,
                                const LanderState *state, int64_t step, Span command) {
  Span word = span_word(&command);
  const char *cause = NULL;
  helm->plan_length = 0;
  if (span_is(word, "set") || span_is(word, "plan")) {
    helm->turning = helm->tapped = 0;
    cause = span_is(word, "set") ? read_controls(mission, &command, &helm->asked)
                                 : take_plan(helm, mission, step, &command);
  } else if (!take_key(helm, mission, state, word)) {
    cause = "the commands are set, plan, left, right, steady, upright, burn, cut, more and less";
  }
  return !cause && span_trim(command).length ? "there is more after the command" : cause;
}

void lander_helm_settle(LanderHelm *helm, const LanderMission *mission, int64_t step) {
  const LanderPhysics *physics = &mission->physics;
  int64_t index = step - helm->plan_start;
  if (helm->plan_length && index >= 0)
    helm->asked = helm->plan[index < helm->plan_length ? index : helm->plan_length - 1];
  if (helm->turning || helm->tapped)
    helm->asked.tilt = physics->most_tilt * (helm->turning ? helm->turning : helm->tapped);
  helm->asked.power = clamp(helm->asked.power, physics->least_power, physics->most_power);
}

void lander_helm_release(LanderHelm *helm, const LanderState *state) {
  if (helm->tapped && !helm->turning)
    helm->asked.tilt = state->controls.tilt;
  helm->tapped = 0;
}
