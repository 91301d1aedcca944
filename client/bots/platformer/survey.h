/* Experiments that show the hidden constants: a hop on the spot, and dashes out and back. Each is
 * made only where it is safe whatever the constants turn out to be. */
#pragma once

#include "common/models/platformer/belief.h"

/* What has been tried. {0} at first. */
typedef struct Survey {
  bool stuck; /* set by the bot when it has no route: a risky hop is then better than none */
  int hops, strolls;
  Spot last_hop;
  int sprint_frames, walk_frames; /* of the longest dash */
} Survey;

/* Fills `script` with the next experiment, starting from `at`. False if there is none to make.
 * Unless the body is `idle`, it is only stopped on its feet: a fall could end in a trap. */
bool platformer_next_experiment(Survey *survey, const Belief *belief, Attempt at, bool idle,
                                Route *script);
