/* Tries a bot on every trap that its game has. */
#pragma once

#include "server/contest/scheduler.h"

typedef struct Checkup {
  const Game *game;
  const Bot *bot;
  const RunnerOptions *runner; /* with `pace.think_s` set */
  Text report;                 /* the caller frees it */
  int failures, warnings;
} Checkup;

/* False only if the checks could not be made. */
bool checkup_run(Checkup *checkup, Error *error);
