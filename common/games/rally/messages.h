/* The rally's messages and its one command. Only the command is written with its ";". */
#pragma once

#include "common/games/rally/race.h"

/* Start with {0} and parse every message of a trial into the same one: each sets only its own
 * members, and the others keep their last values. */
typedef struct RallyMessage {
  RoverMessageKind kind; /* ROVER_INIT, ROVER_TELEMETRY or ROVER_RUN_ENDED */
  RallyCourse course;    /* of `I` */
  RallyRace race; /* of `T`: the bot is team 0, and turn rates read as 0. `E` sets the time */
  int64_t score;  /* of `E` */
} RallyMessage;

/* Fails on an unknown kind, a missing, surplus or absurd number, and anything before `I`. A course
 * has two beacons or more, and `next` is one of them. Any size, rate or count may be 0. */
bool rally_message_parse(RallyMessage *message, Span text, Error *error);

void rally_put_init(Text *message, const RallyCourse *course);
/* For the bot that is team 0 in `race`. */
void rally_put_telemetry(Text *message, const RallyRace *race);

/* `controls` holds RALLY_TEAM_SIZE settings. An illegal command leaves them as they were. */
void rally_put_drive(Text *commands, const RoverControls *controls);
bool rally_parse_drive(Span command, RoverControls *controls);
