/* Where a moving body meets a circle or an edge. */
#pragma once

#include "common/base/geometry.h"

/* How far along `span` a point that starts at `offset` from a circle's centre enters the circle:
 * 0 if it starts inside, and more than 1 if it does not get there. */
double rover_entry_fraction(Vec offset, Vec span, double radius);

/* The same for leaving the square that reaches `limit` each way from the origin. */
double rover_edge_fraction(Vec from, Vec to, double limit);

/* Puts a body of this radius that overlaps an edge of the map back inside, and gives the edge's
 * inward normal; of two edges only the east or west one. False if it overlaps none. */
bool rover_leave_edge(Vec *position, double radius, double map_size, Vec *normal);

/* A circle in which a body touches neither a disc nor an edge. */
typedef struct RoverClearing {
  Vec centre;
  double radius_squared; /* negative where there is no room */
} RoverClearing;

#define ROVER_NO_CLEARING ((RoverClearing){.radius_squared = -1})

static inline bool rover_clearing_holds(const RoverClearing *clearing, Vec point) {
  return vec_distance_squared(point, clearing->centre) <= clearing->radius_squared;
}
