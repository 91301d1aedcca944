/* What imagined rovers meet during a step: home, craters, boulders, edges, Martians, the unseen. */
#pragma once

#include "client/bots/rover/champion/fleet.h"

/* A step, taken as straight. */
typedef struct Stride {
  Lanes x, y, move_x, move_y;
  Lanes length;
  Lanes velocity_x, velocity_y; /* at its start */
} Stride;

/* Charges, bounces or ends the rovers of a fleet that has just made the stride. */
void hazards_meet(Fleet *fleet, const Stride *stride, const Course *course, int step);
