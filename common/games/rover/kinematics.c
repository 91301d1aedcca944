#include "common/games/rover/kinematics.h"

#include "common/games/rover/contact.h"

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
  Vec normal;
  bool touches = rover_leave_edge(&body->position, ROVER_RADIUS, map_size, &normal);
  if (touches)
    rover_bounce(body, normal);
  return touches;
}
