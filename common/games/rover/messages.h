/* The rover's messages, written by the server and read by bots. All come without their ";". */
#pragma once

#include "common/base/error.h"
#include "common/games/rover/kinematics.h"

/* No number in a message is larger than this, and no time is later. */
#define ROVER_NUMBER_LIMIT 1e9

/* The values are the letters on the wire. */
typedef enum RoverMessageKind {
  ROVER_INIT = 'I',
  ROVER_TELEMETRY = 'T',
  ROVER_BOUNCED = 'B',
  ROVER_FELL = 'C',
  ROVER_KILLED = 'K',
  ROVER_ARRIVED = 'S',
  ROVER_RUN_ENDED = 'E',
} RoverMessageKind;

typedef enum RoverObjectKind {
  ROVER_BOULDER = 'b',
  ROVER_CRATER = 'c',
  ROVER_HOME = 'h',
  ROVER_MARTIAN = 'm',
} RoverObjectKind;

typedef struct RoverObject {
  RoverObjectKind kind;
  Vec centre;
  double radius;
  double heading, speed; /* of a Martian */
} RoverObject;

typedef struct RoverInit {
  Vec size;
  int64_t time_limit_ms;
  RoverVehicle vehicle; /* accel, brake, drag and rot_accel are not sent, and read as 0 */
} RoverInit;

/* Start with {0} and parse every message of a trial into the same one: each sets only its own
 * members, and the others keep their last values. */
typedef struct RoverMessage {
  RoverMessageKind kind;
  RoverInit init;
  int64_t time_ms; /* of all but `I` */
  int64_t score;   /* of `E` */
  /* Of `T`: */
  RoverControls controls;
  RoverBody body; /* turn_rate is not sent, and reads as 0 */
  RoverObject *objects;
  size_t object_count, object_capacity;
} RoverMessage;

/* Fails on an unknown kind, a missing, surplus or absurd number, and anything before `I`. Sizes,
 * speeds, radii, ranges, rates and times are never negative, but any may be 0. */
bool rover_message_parse(RoverMessage *message, Span text, Error *error);
void rover_message_free(RoverMessage *message);

void rover_put_init(Text *message, const RoverInit *init);
/* The start of a `T`; its objects follow. */
void rover_put_telemetry(Text *message, int64_t time_ms, RoverControls controls,
                         const RoverBody *body);
void rover_put_object(Text *message, const RoverObject *object);
/* `B`, `C`, `K` or `S`. */
void rover_put_event(Text *message, RoverMessageKind kind, int64_t time_ms);

/* Whether a message that starts with `kind` wants a reply: the extra `T` after a `B` does not. */
bool rover_is_prompt(char kind, char previous_kind);
