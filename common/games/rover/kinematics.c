#include "common/games/rover/kinematics.h"

void rover_step(RoverBody *body, const RoverVehicle *vehicle, RoverControls controls) {
  Vec direction = body->direction;
  body->turn_rate = rover_next_turn_rate(vehicle, body->turn_rate, controls.steer, ROVER_STEP_S);
  if (body->turn_rate != 0) {
    body->heading = wrap_degrees(body->heading + body->turn_rate * ROVER_STEP_S);
    direction = vec_from_degrees(body->heading);
  }
  rover_travel(body, direction,
               rover_next_speed(vehicle, body->speed, controls.pedal, ROVER_STEP_S), ROVER_STEP_S);
}

void rover_bounce(RoverBody *body, Vec normal) {
  Vec velocity = vec_scale(body->direction, body->speed);
  velocity = vec_sub(velocity, vec_scale(normal, 1.5 * vec_dot(velocity, normal)));
  body->speed = vec_length(velocity);
  body->direction = vec_unit(velocity);
  body->heading = vec_degrees(body->direction);
  body->turn_rate = 0;
}

void rover_bounce_off_circle(RoverBody *body, Vec centre, double distance) {
  Vec normal = vec_unit(vec_sub(body->position, centre));
  body->position = vec_along(centre, normal, distance);
  rover_bounce(body, normal);
}

bool rover_bounce_off_edge(RoverBody *body, double map_size) {
  double limit = map_size / 2 - ROVER_RADIUS;
  bool sideways = fabs(body->position.x) > limit;
  if (!sideways && fabs(body->position.y) <= limit)
    return false;
  double *coordinate = sideways ? &body->position.x : &body->position.y;
  double side = *coordinate > limit ? 1 : -1;
  *coordinate = side * (map_size / 2 - (ROVER_RADIUS + ROVER_BOUNCE_GAP));
  rover_bounce(body, sideways ? (Vec){-side, 0} : (Vec){0, -side});
  return true;
}
