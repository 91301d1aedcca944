/* The shortest ways round the obstacles, from every part of the ground to every beacon. */
#pragma once

#include "common/games/rally/course.h"

enum { ROUTE_SIDE = 64, ROUTE_CELLS = ROUTE_SIDE * ROUTE_SIDE };

/* Each table has a grid for each beacon, row by row from the south-west. */
typedef struct Routes {
  float cells_per_metre, waypoint_unit;
  /* The point to head for, from the beacon: x in the upper half and y in the lower, as signed
   * multiples of `waypoint_unit`. It is 0 where the beacon is in sight. */
  int32_t waypoints[RALLY_BEACON_LIMIT * ROUTE_CELLS];
  int32_t onward[RALLY_BEACON_LIMIT * ROUTE_CELLS]; /* from there to the beacon, in those units */
  double legs[RALLY_BEACON_LIMIT];                  /* metres to each beacon from the one before */
  Vec exits[RALLY_BEACON_LIMIT];                    /* the direction in which to leave each */
} Routes;

void routes_make(Routes *routes, const RallyCourse *course);
