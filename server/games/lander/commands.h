/* What the pilot has asked of the rocket. */
#pragma once

#include "common/base/span.h"
#include "common/games/lander/mission.h"

typedef struct LanderCommands {
  LanderControls asked;
  int turning; /* 1 while `left` is held, -1 for `right` */
  int tapped;  /* the same, kept for one step so that a short press still counts */
  LanderControls plan[LANDER_PLAN_LIMIT];
  int64_t plan_start, plan_length; /* in steps */
  int64_t late_steps;
} LanderCommands;

/* Takes a command before step number `step` is flown. Gives NULL, or why it is illegal. */
const char *lander_commands_take(LanderCommands *commands, const LanderMission *mission,
                                 const LanderState *state, int64_t step, Span command);

/* Brings `asked` up to date for that step. */
void lander_commands_settle(LanderCommands *commands, const LanderMission *mission, int64_t step);

/* After the step: a tap that is no longer held stops at the tilt that it reached. */
void lander_commands_release(LanderCommands *commands, const LanderState *state);
