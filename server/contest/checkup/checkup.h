/* Tries a bot on every trap that its game has. */
#pragma once

#include "server/contest/job.h"
#include "server/process/entries/entry.h"

typedef struct Checkup {
  const Game *game;
  const Entry *entry;        /* ready, or refused */
  const JobOptions *options; /* with `pace.think_s` set */
  Text report;               /* the caller frees it */
  int failures, warnings;
} Checkup;

/* False only if the checks could not be made. */
bool checkup_run(Checkup *checkup, Error *error);
