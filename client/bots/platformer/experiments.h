/* Experiments that show the hidden constants within a few seconds of the first run. The bot dashes
 * out and back, with and without sprinting, and then presses jump twice. Each is made only where
 * floor and headroom make it safe whatever the constants are; until then the bot plans with what it
 * has seen.
 *
 * A level can hide a constant for good, as when no floor is long enough to reach the top speed.
 * Later runs are then not the fastest either. */
#pragma once

#include "common/models/platformer/belief.h"

/* What has been tried. {0} at first. */
typedef struct Experiments {
  bool stuck; /* set by the bot when it has no route: a risky hop is then better than none */
  int hops, walks;
  Spot last_hop;
  int sprint_frames, walk_frames; /* of the longest dash */
} Experiments;

/* Fills `keys_to_try` with the next experiment, starting from `at`. False if there is none to make.
 * Unless the body is `idle`, it is only stopped on its feet: a fall could end in a trap. */
bool platformer_next_experiment(Experiments *experiments, const Belief *belief, Attempt at,
                                bool idle, Route *keys_to_try);
