#include "common/games/rover/contact.h"

#include "common/games/rover/kinematics.h"

double rover_entry_fraction(Vec offset, Vec span, double radius) {
  double outside = vec_dot(offset, offset) - radius * radius;
  if (outside < 0)
    return 0;
  double closing = -vec_dot(offset, span);
  double discriminant = closing * closing - vec_dot(span, span) * outside;
  if (closing <= 0 || discriminant <= 0)
    return INFINITY;
  return outside / (closing + sqrt(discriminant));
}

/* How far along a step a coordinate passes `limit` on either side; INFINITY if it does not. */
static double edge_fraction(double from, double to, double limit) {
  if (fabs(to) <= limit)
    return INFINITY;
  return fabs(from) >= limit ? 0 : (copysign(limit, to) - from) / (to - from);
}

double rover_edge_fraction(Vec from, Vec to, double limit) {
  return lesser(edge_fraction(from.x, to.x, limit), edge_fraction(from.y, to.y, limit));
}

bool rover_leave_edge(Vec *position, double radius, double map_size, Vec *normal) {
  double limit = map_size / 2 - radius;
  bool sideways = fabs(position->x) > limit;
  if (!sideways && fabs(position->y) <= limit)
    return false;
  double *coordinate = sideways ? &position->x : &position->y;
  double side = *coordinate > limit ? 1 : -1;
  *coordinate = side * (map_size / 2 - (radius + ROVER_BOUNCE_GAP));
  *normal = sideways ? (Vec){-side, 0} : (Vec){0, -side};
  return true;
}
