/* The rover's two control state machines, and the commands that move them. */
#pragma once

#include "common/base/text.h"

enum { PEDAL_BRAKE = -1, PEDAL_ROLL, PEDAL_ACCELERATE };
enum { STEER_HARD_RIGHT = -2, STEER_RIGHT, STEER_STRAIGHT, STEER_LEFT, STEER_HARD_LEFT };

/* {0} is "--", as at the start of a run. */
typedef struct RoverControls {
  int8_t pedal, steer;
} RoverControls;

/* Applies one command, given without its ";". False, with nothing changed, if it is illegal. */
bool rover_controls_apply(RoverControls *controls, Span command);

/* Appends the fewest commands that lead from one setting to the other: none is empty. */
void rover_controls_request(Text *commands, RoverControls from, RoverControls to);

/* The two letters of telemetry, such as "aL". */
void rover_controls_put(Text *message, RoverControls controls);
bool rover_controls_parse(Span word, RoverControls *controls);
