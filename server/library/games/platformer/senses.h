/* The platformer's observations and actions, for worlds and models alike. */
#pragma once

#include "common/games/platformer/messages.h"
#include "server/library/adapter.h"

enum { WINDOW_COLUMNS = 13, WINDOW_ROWS = 9, PLATFORMER_SEEN_PARTS = 3 };
enum {
  PLATFORMER_OBSERVATION_SIZE = 18 + 6 * PLATFORMER_SEEN_PARTS + WINDOW_COLUMNS * WINDOW_ROWS
};

/* What `I` tells, arranged for quick looks. */
typedef struct PlatformerChart {
  const Level *level; /* borrowed; its movement and parts are never read */
  int stride;
  float *tiles;       /* from the bottom row up, with half a window's margin all round */
  uint16_t *exit_way; /* for each tile, the steps through open tiles to an exit */
} PlatformerChart;

void platformer_chart_make(PlatformerChart *chart, const Level *level);
void platformer_chart_free(PlatformerChart *chart);

void platformer_chart_prefetch(const PlatformerChart *chart, const Body *body);

/* The way to what comes next: the target, the nearest coin that must be taken, or the exit. */
typedef struct PlatformerObjective {
  Spot offset;
  double tiles; /* round the walls to an exit, and straight to the others */
} PlatformerObjective;

PlatformerObjective platformer_objective(const PlatformerChart *chart, const Body *body,
                                         const Purse *purse, Spot target);

/* From a `T`, where the parts were in the one before it, and the coins taken so far. */
void platformer_sense(const PlatformerChart *chart, const Sighting *sighting,
                      const Spot *parts_before, const Purse *purse, float *observation);

static inline Keys platformer_keys_for(const double *action) {
  static const Keys across[] = {KEY_LEFT, 0, KEY_RIGHT}, upright[] = {KEY_DOWN, 0, KEY_UP};
  return (Keys)(across[(int)action[0]] | upright[(int)action[1]] | (int)action[2] * KEY_JUMP |
                (int)action[3] * KEY_SPRINT);
}

extern const ModelAdapter platformer_model;
