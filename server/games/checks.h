/* What `syrtis check-bot` does differently for one game. Every member is optional. */
#pragma once

#include "common/base/text.h"

/* Appends the JSON of a map that is over in a few seconds. */
typedef void CourseWriter(Text *map);

/* A mistake that only this game's bots can make. */
typedef struct GameTrap {
  const char *name, *advice;
  CourseWriter *course; /* in place of the game's usual one */
  const char *override; /* played at each prompt of a whole trial, in place of the bot's commands */
  const char *rules;    /* another rule set: tried in real time, and worth only a warning */
} GameTrap;

typedef struct GameChecks {
  CourseWriter *course; /* in place of the first generated map */
  /* Or a number to put in that map, which makes it short. */
  const char *shorten_key;
  double shorten_to;
  bool each_run_starts;  /* no run can do without a command */
  const GameTrap *traps; /* ends with a row of zeros */
} GameChecks;
