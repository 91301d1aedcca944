/* The known obstacles, filed by place, and which ground has been seen. */
#pragma once

#include "client/bots/rover/champion/grid.h"
#include "common/models/rover/obstacles.h"

/* Clearances are exact up to this many metres, and are cut off there. */
#define GROUND_CLEARANCE_LIMIT 1.5F

/* Where the rover's centre must not go. */
typedef struct Disc {
  float x, y, radius;
  uint32_t crater : 1;
  uint32_t next : 31; /* in the same cell; 0 ends the list */
} Disc;

typedef struct Ground {
  Grid grid;
  Vec limit;     /* the rover bounces when a coordinate passes this */
  double stride; /* a cell lists all that matters to a segment this long, centred in it */
  uint32_t *first_disc;
  Disc *discs;
  size_t disc_count, disc_capacity;
  size_t filed;       /* obstacles */
  bool slim_boulders; /* they are hit at the 2008 simulator's distance */
  bool *seen;
  float *detours; /* the detour to expect, in metres for each metre, while a cell is unseen */
  bool has_detours;
  double seen_area;
} Ground;

void ground_init(Ground *ground, Vec size, double max_speed);
void ground_free(Ground *ground);

/* Files the obstacles that are new, or all again if `slim_boulders` has changed. */
void ground_file(Ground *ground, const RoverObstacles *obstacles, bool slim_boulders);

double ground_contact_radius(const Ground *ground, const RoverObstacle *obstacle);

/* Marks what this `T` covers as seen. */
void ground_look(Ground *ground, const RoverMessage *telemetry, bool boulders_hide);

/* The least distance from a segment to any disc or edge; negative inside one. */
double ground_clearance(const Ground *ground, Vec from, Vec to);
