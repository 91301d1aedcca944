/* A landscape that slopes down to home, with a hill on each hazard. A hill reaches out to where
 * the rover must begin to turn, so the landscape changes with the rover's velocity. */
#pragma once

#include "common/models/rover/obstacles.h"

enum { FIELD_HAZARD_LIMIT = 48 }; /* the nearest are kept */

/* A boulder, a crater, or a Martian as a boulder that moves in a straight line. */
typedef struct FieldHazard {
  Vec centre, velocity;
  double radius; /* the rover's centre must stay outside */
  double harm;
  double gap; /* from the rover, when the field was made */
} FieldHazard;

typedef struct Field {
  RoverVehicle vehicle;
  Vec half_size;
  double turn_cost; /* metres lost for each radian by which the rover aims off home */
  FieldHazard hazards[FIELD_HAZARD_LIMIT];
  size_t hazard_count;
} Field;

/* Takes the hazards within `range` of the rover, from memory and from a `T`. */
void field_survey(Field *field, const RoverVehicle *vehicle, const RoverObstacles *obstacles,
                  const RoverMessage *telemetry, double range);

/* Heights are in metres. The slope is the way home, the turn towards it included; the hills are
 * as they will be `seconds` after the `T`. */
double field_slope(const Field *field, const RoverBody *body);
double field_hills(const Field *field, const RoverBody *body, double seconds);

/* The radius of a hard turn. */
double field_turn_radius(const Field *field, double speed);
