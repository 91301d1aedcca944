#include "server/library/games/rover/senses.h"

const char *const rover_constant_names[] = {"accel", "brake", "drag", "rot_accel"};

void rover_list_constants(const RoverVehicle *vehicle, double *values) {
  const double known[] = {vehicle->accel, vehicle->brake, vehicle->drag, vehicle->rot_accel};
  memcpy(values, known, sizeof known);
}

static Vec seen_from(const RoverBody *body, Vec place) {
  return seen_along(body->direction, vec_sub(place, body->position));
}

void rover_put_obstacles(float **out, const RoverBody *body, const RoverObject *objects,
                         size_t count, int wanted) {
  Nearest nearest = {.wanted = wanted};
  for (size_t i = 0; i < count; i++)
    if (objects[i].kind == ROVER_BOULDER || objects[i].kind == ROVER_CRATER)
      nearest_offer(&nearest, (int)i,
                    vec_distance(objects[i].centre, body->position) - objects[i].radius);
  for (int i = 0; i < nearest.count; i++) {
    const RoverObject *object = &objects[nearest.indices[i]];
    put(out, object->kind == ROVER_BOULDER ? 1 : -1);
    put_vec(out, seen_from(body, object->centre), 1 / ROVER_FAR);
    put(out, object->radius * (1 / ROVER_FAR));
  }
  put_zeros(out, ROVER_OBSTACLE_FEATURES * (wanted - nearest.count));
}

static void put_martians(float **out, const RoverMessage *telemetry) {
  const RoverBody *body = &telemetry->body;
  Nearest nearest = {.wanted = ROVER_SEEN_MARTIANS};
  for (size_t i = 0; i < telemetry->object_count; i++)
    if (telemetry->objects[i].kind == ROVER_MARTIAN)
      nearest_offer(&nearest, (int)i,
                    vec_distance_squared(telemetry->objects[i].centre, body->position));
  for (int i = 0; i < nearest.count; i++) {
    const RoverObject *martian = &telemetry->objects[nearest.indices[i]];
    put(out, 1);
    put_vec(out, seen_from(body, martian->centre), 1 / ROVER_FAR);
    put_vec(out, seen_along(body->direction, vec_from_degrees(martian->heading)),
            martian->speed * (1 / ROVER_FAST));
  }
  put_zeros(out, 5 * (ROVER_SEEN_MARTIANS - nearest.count));
}

void rover_sense(const RoverMessage *telemetry, float *observation) {
  const RoverInit *init = &telemetry->init;
  const RoverBody *body = &telemetry->body;
  float **out = &observation;
  Vec home = seen_from(body, (Vec){0, 0});
  put_vec(out, vec_unit(home), 1);
  put(out, vec_length(home) * (0.25 / ROVER_FAR));
  put(out, body->speed * (1 / ROVER_FAST));
  put(out, telemetry->controls.pedal);
  put(out, telemetry->controls.steer * 0.5);
  put_vec(out, body->position, 2 / greater(init->size.x, 1));
  put_vec(out, body->direction, 1);
  put(out, 1 - (double)telemetry->time_ms / greater((double)init->time_limit_ms, 1));
  put(out, init->vehicle.max_speed * (1 / ROVER_FAST));
  put(out, init->vehicle.turn * 0.01);
  put(out, init->vehicle.hard_turn * 0.01);
  put(out, init->vehicle.front_view * (1 / ROVER_FAR));
  rover_put_obstacles(out, body, telemetry->objects, telemetry->object_count, ROVER_SEEN_OBSTACLES);
  put_martians(out, telemetry);
}
