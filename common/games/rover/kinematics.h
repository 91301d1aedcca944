/* How the rover and the Martians move, in metres, seconds and degrees. The order of the arithmetic
 * is that of the 2008 simulator, whose output depends on it. */
#pragma once

#include "common/base/geometry.h"
#include "common/games/rover/controls.h"

enum { ROVER_STEP_MS = 10, ROVER_TELEMETRY_MS = 100 };
#define ROVER_STEP_S 0.01
#define ROVER_RADIUS 0.5
#define ROVER_MARTIAN_RADIUS 0.4
#define ROVER_HOME_RADIUS 5.0
/* A bounce leaves this much room between a body and what it hit. */
#define ROVER_BOUNCE_GAP 0.1

typedef struct RoverVehicle {
  double max_speed;
  double accel, brake;
  double drag; /* accel / max_speed^2 */
  double turn, hard_turn;
  double rot_accel;
  double front_view, rear_view;
} RoverVehicle;

typedef struct RoverBody {
  Vec position;
  Vec direction; /* of the heading, as a unit vector */
  double heading;
  double speed;
  double turn_rate;
} RoverBody;

static inline RoverBody rover_body(Vec position, double heading, double speed) {
  return (RoverBody){position, vec_from_degrees(heading), wrap_degrees(heading), speed, 0};
}

/* The turn rate that a steering state settles at. */
static inline double rover_steady_turn_rate(const RoverVehicle *vehicle, int steer) {
  const double rates[] = {-vehicle->hard_turn, -vehicle->turn, 0, vehicle->turn,
                          vehicle->hard_turn};
  return rates[steer - STEER_HARD_RIGHT];
}

static inline double rover_thrust(const RoverVehicle *vehicle, int pedal) {
  return pedal * (pedal == PEDAL_BRAKE ? vehicle->brake : vehicle->accel);
}

static inline double rover_turn_rate_towards(const RoverVehicle *vehicle, double rate,
                                             double wanted, double seconds) {
  double change = vehicle->rot_accel * seconds;
  return clamp(wanted, rate - change, rate + change);
}

static inline double rover_next_turn_rate(const RoverVehicle *vehicle, double rate, int steer,
                                          double seconds) {
  return rover_turn_rate_towards(vehicle, rate, rover_steady_turn_rate(vehicle, steer), seconds);
}

static inline double rover_speed_under(const RoverVehicle *vehicle, double speed, double thrust,
                                       double seconds) {
  return greater(speed + seconds * thrust - vehicle->drag * seconds * speed * speed, 0);
}

static inline double rover_next_speed(const RoverVehicle *vehicle, double speed, int pedal,
                                      double seconds) {
  return rover_speed_under(vehicle, speed, rover_thrust(vehicle, pedal), seconds);
}

/* Ends a step: moves at the mean of the old and the new speed and direction. */
static inline void rover_travel(RoverBody *body, Vec direction, double speed, double seconds) {
  double distance = (body->speed + speed) * 0.5 * seconds;
  body->position.x += distance * (body->direction.x + direction.x) * 0.5;
  body->position.y += distance * (body->direction.y + direction.y) * 0.5;
  body->direction = direction;
  body->speed = speed;
}

/* vec_from_degrees() by a series. The error is under 1e-9 up to 8 degrees, and 2e-8 up to 15. */
static inline Vec rover_series_turn(double degrees) {
  double x = degrees * (M_PI / 180);
  double square = x * x;
  return (Vec){1 + square * (-1.0 / 2 + square * (1.0 / 24 - square * (1.0 / 720))),
               x * (1 + square * (-1.0 / 6 + square * (1.0 / 120)))};
}

/* vec_from_degrees(), but quick where the angle is small. */
static inline Vec rover_small_turn(double degrees) {
  return fabs(degrees) > 8 ? vec_from_degrees(degrees) : rover_series_turn(degrees);
}

/* One step of ROVER_STEP_MS, exactly as the server makes it. */
void rover_step(RoverBody *body, const RoverVehicle *vehicle, RoverControls controls);

/* A step of any length without trigonometry, for searches. With ROVER_STEP_S it follows
 * rover_step() to far under a millimetre, but it leaves `heading` unwrapped. */
static inline void rover_advance(RoverBody *body, const RoverVehicle *vehicle,
                                 RoverControls controls, double seconds) {
  body->turn_rate = rover_next_turn_rate(vehicle, body->turn_rate, controls.steer, seconds);
  double turned = body->turn_rate * seconds;
  body->heading += turned;
  rover_travel(body, vec_rotate(body->direction, rover_small_turn(turned)),
               rover_next_speed(vehicle, body->speed, controls.pedal, seconds), seconds);
}

/* Reverses and halves the velocity along the unit vector `normal`, and stops any turning. At
 * speed 0 this leaves `direction` zero. */
void rover_bounce(RoverBody *body, Vec normal);

/* Puts the body `distance` from `centre`, and bounces it. */
void rover_bounce_off_circle(RoverBody *body, Vec centre, double distance);

/* Bounces a body that has come within ROVER_RADIUS of an edge of the map; of two edges only the
 * east or west one. */
bool rover_bounce_off_edge(RoverBody *body, double map_size);
