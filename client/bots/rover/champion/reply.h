/* Turns the controls of a plan's first step into commands. A reply sets the controls for 50 ms,
 * waits with empty commands, and sets them again. */
#pragma once

#include "client/bots/rover/champion/plan.h"
#include "common/models/rover/estimator.h"

typedef struct Reply {
  RoverControls from; /* as the outlook has them */
  RoverControls slots[PLAN_SLOTS];
  bool opens_run;     /* the first of a run */
  bool may_close_run; /* the run could end before a second slot */
} Reply;

/* Appends the commands, and tells the estimator. Empty commands hold back the second slot by half a
 * step at most, so a late reply delays the next by less, and no backlog can build up. */
void reply_send(Reply reply, RoverEstimator *estimator, Text *out);
