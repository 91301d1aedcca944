/* The parts that the messages of the rover and of the rally are made of. */
#pragma once

#include "common/games/rover/messages.h"

enum { ROVER_LENGTH_DECIMALS = 3, ROVER_ANGLE_DECIMALS = 1 };

/* The first fault sticks, so a message is read straight through and judged at the end. */
typedef struct RoverReader {
  Span text, rest;
  char kind;
  const char *fault; /* what was expected */
} RoverReader;

/* Takes the message's letter. It must be one of `kinds`, and `I` in the first message alone. */
bool rover_read_begin(RoverReader *reader, Span text, const char *kinds, bool first, Error *error);
bool rover_read_end(RoverReader *reader, Error *error);

/* `what` names the token for the error. A faulty number reads as 0. */
void rover_expect(RoverReader *reader, bool found, const char *what);
double rover_read_amount(RoverReader *reader, const char *what);
int64_t rover_read_whole(RoverReader *reader, const char *what);
double rover_read_heading(RoverReader *reader);
Vec rover_read_position(RoverReader *reader);
RoverControls rover_read_controls(RoverReader *reader);
/* x y heading speed */
RoverBody rover_read_body(RoverReader *reader);

void rover_put_letter(Text *message, int letter);
void rover_put_position(Text *message, Vec position);
void rover_put_motion(Text *message, double heading, double speed);
