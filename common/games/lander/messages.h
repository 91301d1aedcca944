/* The lander's `I` and `T`, written by the server and read by bots. */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/games/lander/mission.h"

enum { LANDER_STATE_DECIMALS = 5 };

typedef struct LanderTelemetry {
  int64_t time_ms;
  LanderState state;
  LanderControls asked; /* in the step just flown */
  int64_t late_steps;   /* of the last `plan`, that were over when it arrived */
} LanderTelemetry;

/* Writers and readers start after the message's letter. */
void lander_put_mission(Text *out, const LanderMission *mission);
void lander_put_telemetry(Text *out, const LanderTelemetry *telemetry, bool whole_numbers);
void lander_put_state(Text *out, const LanderState *state, bool whole_numbers);

/* Physics that is not disclosed is left 0. Call lander_mission_free() either way. */
bool lander_read_mission(Span tokens, LanderMission *mission, Error *error);
bool lander_read_telemetry(Span tokens, LanderTelemetry *telemetry, Error *error);
