#include "client/bots/rover/field_potential.h"

#define BOULDER_HARM 1.0
#define CRATER_HARM 2.0
#define MARTIAN_HARM 2.0
#define MARGIN 0.4         /* added to every radius */
#define MARTIAN_MARGIN 1.5 /* because it will not really go straight */
#define HILL_HEIGHT 1.5    /* at the hazard's rim */
#define CRASH_HEIGHT 100.0 /* for each metre further in */
#define LEAST_REACH 0.3    /* of a hill, beyond the rim */
#define TURN_SLOPE 0.5     /* turn radii lost for each radian of turn */
#define STARTING_SPEED 2.0 /* added to the speed, so that aim matters at a standstill too */

static void add_hazard(Field *field, FieldHazard hazard, Vec rover, double range) {
  hazard.gap = vec_distance(rover, hazard.centre) - hazard.radius;
  if (hazard.gap > range)
    return;
  if (field->hazard_count < FIELD_HAZARD_LIMIT) {
    field->hazards[field->hazard_count++] = hazard;
    return;
  }
  FieldHazard *farthest = field->hazards;
  for (size_t i = 1; i < FIELD_HAZARD_LIMIT; i++)
    if (field->hazards[i].gap > farthest->gap)
      farthest = &field->hazards[i];
  if (hazard.gap < farthest->gap)
    *farthest = hazard;
}

void field_survey(Field *field, const RoverVehicle *vehicle, const RoverObstacles *obstacles,
                  const RoverMessage *telemetry, double range) {
  Vec rover = telemetry->body.position;
  field->vehicle = *vehicle;
  field->half_size = vec_scale(telemetry->init.size, 0.5);
  field->turn_cost = TURN_SLOPE * field_turn_radius(field, telemetry->body.speed + STARTING_SPEED);
  field->hazard_count = 0;
  for (size_t i = 0; i < obstacles->count; i++) {
    const RoverObstacle *obstacle = &obstacles->items[i];
    FieldHazard hazard = {.centre = obstacle->centre,
                          .radius = obstacle->radius + ROVER_RADIUS + MARGIN,
                          .harm = obstacle->crater ? CRATER_HARM : BOULDER_HARM};
    add_hazard(field, hazard, rover, range);
  }
  for (size_t i = 0; i < telemetry->object_count; i++) {
    const RoverObject *martian = &telemetry->objects[i];
    if (martian->kind != ROVER_MARTIAN)
      continue;
    FieldHazard hazard = {.centre = martian->centre,
                          .velocity = vec_scale(vec_from_degrees(martian->heading), martian->speed),
                          .radius = martian->radius + ROVER_RADIUS + MARTIAN_MARGIN,
                          .harm = MARTIAN_HARM};
    add_hazard(field, hazard, rover, 2 * range);
  }
}

double field_turn_radius(const Field *field, double speed) {
  return speed / to_radians(greater(field->vehicle.hard_turn, 1));
}

double field_slope(const Field *field, const RoverBody *body) {
  double distance = vec_length(body->position);
  double misaim = vec_length(vec_add(body->direction, vec_unit(body->position)));
  return distance + misaim * field->turn_cost;
}

static double hill(double gap, double reach) {
  double climbed = 1 - clamp(gap / reach, 0, 1);
  return HILL_HEIGHT * climbed * climbed + CRASH_HEIGHT * greater(-gap, 0);
}

/* A turn of radius R just clears a circle of radius r if it begins sqrt((R + r)^2 - R^2) from its
 * centre. For R, only the speed at which the two close counts. */
static double hazard_hill(const Field *field, const FieldHazard *hazard, const RoverBody *body,
                          double seconds) {
  Vec offset = vec_sub(vec_along(hazard->centre, hazard->velocity, seconds), body->position);
  Vec velocity = vec_sub(vec_scale(body->direction, body->speed), hazard->velocity);
  double distance = vec_length(offset);
  double closing = greater(vec_dot(velocity, offset), 0) / greater(distance, MARGIN);
  double radius = hazard->radius;
  double reach = sqrt(radius * (radius + 2 * field_turn_radius(field, closing)));
  return hazard->harm * hill(distance - radius, reach - radius + LEAST_REACH);
}

static double edge_hill(const Field *field, double position, double velocity, double half_size) {
  double closing = greater(position > 0 ? velocity : -velocity, 0);
  double gap = half_size - ROVER_RADIUS - fabs(position);
  return BOULDER_HARM * hill(gap, field_turn_radius(field, closing) + LEAST_REACH);
}

double field_hills(const Field *field, const RoverBody *body, double seconds) {
  Vec velocity = vec_scale(body->direction, body->speed);
  double height = edge_hill(field, body->position.x, velocity.x, field->half_size.x) +
                  edge_hill(field, body->position.y, velocity.y, field->half_size.y);
  for (size_t i = 0; i < field->hazard_count; i++)
    height += hazard_hill(field, &field->hazards[i], body, seconds);
  return height;
}
