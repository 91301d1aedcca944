/* Drives a rover by hand through a lockstep trial inside the process. */
#pragma once

#include "common/games/rover/messages.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

typedef struct Drive {
  Trial *trial;
  RoverMessage message; /* the last one; its members for `T` are those of the last `T` */
  Text log;             /* all that the server has sent */
  int bounces;
} Drive;

/* A map with the game's defaults; `members` is JSON with ' for ". */
__attribute__((format(printf, 1, 2))) const Map *drive_map(const char *members, ...);

/* It is freed when the process ends. */
Drive *drive_start(const Map *map, const char *rules, uint64_t seed);

/* Answers the last `T`, and reads up to the next. */
void drive_reply(Drive *drive, const char *commands);

/* Answers with `commands`, and then with nothing until the trial ends. Gives the first run. */
const RunResult *drive_to_end(Drive *drive, const char *commands);

/* The same from the start of a trial. */
const RunResult *drive_through(const Map *map, const char *rules, const char *commands);

/* The first of that kind in the last `T`, or NULL. */
const RoverObject *drive_sees(const Drive *drive, RoverObjectKind kind);
