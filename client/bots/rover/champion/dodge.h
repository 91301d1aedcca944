/* Finds feints past Martians. The beam search drops a feint long before it pays, and times its
 * turns too coarsely, so this tries hundreds of whole manoeuvres of hard turns and braking. */
#pragma once

#include "client/bots/rover/champion/rollout.h"
#include "common/base/random.h"

/* Gives the best manoeuvre from the first pose of `known`, followed by the way home. Each round
 * tries sixteen. */
void dodge_search(const Problem *problem, const Plan *known, int rounds, Random *random,
                  Plan *found);
