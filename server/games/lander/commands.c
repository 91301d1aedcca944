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

static const char *take_plan(LanderCommands *commands, const LanderMission *mission, int64_t step,
                             Span *rest) {
  int64_t start_ms;
  if (!span_integer(rest, &start_ms) || start_ms < 0 || start_ms % mission->step_ms)
    return "a plan starts with the time of a step";
  commands->plan_start = start_ms / mission->step_ms;
  commands->late_steps = step > commands->plan_start ? step - commands->plan_start : 0;
  const char *cause;
  do {
    if (commands->plan_length == LANDER_PLAN_LIMIT)
      return "a plan holds at most 32 steps";
    cause = read_controls(mission, rest, &commands->plan[commands->plan_length++]);
  } while (!cause && span_trim(*rest).length);
  return cause;
}

static bool take_key(LanderCommands *commands, const LanderMission *mission,
                     const LanderState *state, Span word) {
  double full = mission->physics.most_power;
  double notch = mission->whole_numbers ? ceil(full / POWER_NOTCHES) : full / POWER_NOTCHES;
  if (span_is(word, "left") || span_is(word, "right")) {
    commands->turning = commands->tapped = span_is(word, "left") ? 1 : -1;
  } else if (span_is(word, "steady")) {
    if (commands->turning)
      commands->asked.tilt = state->controls.tilt;
    commands->turning = 0;
  } else if (span_is(word, "upright")) {
    commands->asked.tilt = commands->turning = commands->tapped = 0;
  } else if (span_is(word, "burn") || span_is(word, "cut")) {
    commands->asked.power = span_is(word, "burn") ? full : 0;
  } else if (span_is(word, "more") || span_is(word, "less")) {
    commands->asked.power += span_is(word, "more") ? notch : -notch;
  } else {
    return false;
  }
  return true;
}

const char *lander_commands_take(LanderCommands *commands, const LanderMission *mission,
                                 const LanderState *state, int64_t step, Span command) {
  Span word = span_word(&command);
  const char *cause = NULL;
  commands->plan_length = 0;
  if (span_is(word, "set") || span_is(word, "plan")) {
    commands->turning = commands->tapped = 0;
    cause = span_is(word, "set") ? read_controls(mission, &command, &commands->asked)
                                 : take_plan(commands, mission, step, &command);
  } else if (!take_key(commands, mission, state, word)) {
    cause = "the commands are set, plan, left, right, steady, upright, burn, cut, more and less";
  }
  return !cause && span_trim(command).length ? "there is more after the command" : cause;
}

void lander_commands_settle(LanderCommands *commands, const LanderMission *mission, int64_t step) {
  const LanderPhysics *physics = &mission->physics;
  int64_t index = step - commands->plan_start;
  if (commands->plan_length && index >= 0)
    commands->asked =
        commands->plan[index < commands->plan_length ? index : commands->plan_length - 1];
  if (commands->turning || commands->tapped)
    commands->asked.tilt =
        physics->most_tilt * (commands->turning ? commands->turning : commands->tapped);
  commands->asked.power = clamp(commands->asked.power, physics->least_power, physics->most_power);
}

void lander_commands_release(LanderCommands *commands, const LanderState *state) {
  if (commands->tapped && !commands->turning)
    commands->asked.tilt = state->controls.tilt;
  commands->tapped = 0;
}
