/* The rover's observations and actions, for worlds and models alike. The rally shares some. */
#pragma once

#include "common/games/rover/tokens.h"
#include "server/library/adapter.h"
#include "server/library/features.h"

enum { ROVER_SEEN_OBSTACLES = 8, ROVER_SEEN_MARTIANS = 3, ROVER_OBSTACLE_FEATURES = 4 };
enum {
  ROVER_OBSERVATION_SIZE =
      15 + ROVER_OBSTACLE_FEATURES * ROVER_SEEN_OBSTACLES + 5 * ROVER_SEEN_MARTIANS
};
enum { ROVER_PEDALS = 3, ROVER_STEERINGS = 5 };

/* What an observation counts as 1, in m and m/s. */
#define ROVER_FAR 50.0
#define ROVER_FAST 20.0

static inline RoverControls rover_controls_for(const double *action) {
  return (RoverControls){(int8_t)((int)action[0] + PEDAL_BRAKE),
                         (int8_t)((int)action[1] + STEER_HARD_RIGHT)};
}

static inline Vec rover_printed_position(Vec position) {
  return (Vec){as_printed(position.x, ROVER_LENGTH_DECIMALS),
               as_printed(position.y, ROVER_LENGTH_DECIMALS)};
}

static inline RoverBody rover_printed_body(const RoverBody *body) {
  return rover_body(rover_printed_position(body->position),
                    as_printed(body->heading, ROVER_ANGLE_DECIMALS),
                    as_printed(body->speed, ROVER_LENGTH_DECIMALS));
}

/* The `wanted` boulders and craters whose rims are nearest. */
void rover_put_obstacles(float **out, const RoverBody *body, const RoverObject *objects,
                         size_t count, int wanted);

/* From `I` and a `T`. */
void rover_sense(const RoverMessage *telemetry, float *observation);

extern const char *const rover_constant_names[4];
void rover_list_constants(const RoverVehicle *vehicle, double *values);

extern const ModelAdapter rover_model;
