/* The lander's observations and actions, for worlds and models alike. */
#pragma once

#include "common/games/lander/messages.h"
#include "server/library/adapter.h"

enum { LANDER_OBSERVATION_SIZE = 34, LANDER_ACTION_DECIMALS = 4 };
enum { CHART_STRIPS = 256, STRIP_CROSSINGS = 6 };

/* The ground over one short stretch of x. */
typedef struct LanderStrip {
  float crossings[STRIP_CROSSINGS]; /* heights, from the lowest; then the ceiling's */
  float ridge;                      /* the highest ground on the way to `pad` */
  int pad;                          /* the nearest */
} LanderStrip;

/* What `I` tells, arranged for quick looks. */
typedef struct LanderChart {
  LanderMission mission;
  double lap, strips_per_metre;
  LanderStrip strips[CHART_STRIPS];
} LanderChart;

/* `tokens` follow the `I`. Call lander_mission_free() on the chart's either way. */
bool lander_chart_read(LanderChart *chart, Span tokens, Error *error);

/* The way to the middle of the nearest pad. */
Vec lander_chart_to_pad(const LanderChart *chart, Vec position, const LanderPad **pad);

/* From a `T`, and the velocity in the one before it; in the first, its own. */
void lander_sense(const LanderChart *chart, int64_t time_ms, const LanderState *state,
                  Vec velocity_before, float *observation);

/* Controls that a command can spell exactly. */
LanderControls lander_controls_for(const LanderMission *mission, const double *action);

extern const ModelAdapter lander_model;
