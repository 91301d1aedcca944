/* The ellipse in which the rover sees. The rover is at its rear focus. */
#pragma once

#include "common/games/rover/kinematics.h"

typedef struct RoverVision {
  Vec centre;
  Vec axis;      /* the heading, as a unit vector */
  Vec half_axes; /* along and across the heading */
  Vec squares;   /* of the half axes */
} RoverVision;

static inline RoverVision rover_vision(const RoverBody *body, const RoverVehicle *vehicle) {
  double front = vehicle->front_view;
  double rear = vehicle->rear_view;
  double along = (front + rear) / 2;
  bool directed = vec_dot(body->direction, body->direction) > 0.5;
  return (RoverVision){vec_along(body->position, body->direction, (front - rear) / 2),
                       directed ? body->direction : vec_from_degrees(body->heading),
                       {along, sqrt(front * rear)},
                       {along * along, front * rear}};
}

/* Whether the circle's point nearest to the centre of the ellipse lies inside the ellipse. */
static inline bool rover_vision_reaches(const RoverVision *vision, Vec centre, double radius) {
  Vec offset = vec_sub(centre, vision->centre);
  double farthest = vision->half_axes.x + radius + ROVER_RADIUS;
  if (vec_dot(offset, offset) > farthest * farthest)
    return false;
  Vec local = {vec_dot(offset, vision->axis), vec_cross(vision->axis, offset)};
  double distance = vec_length(local);
  if (distance <= radius)
    return true;
  double size = local.x * local.x / vision->squares.x + local.y * local.y / vision->squares.y;
  double share = 1 - radius / distance;
  return size * (share * share) <= 1;
}
