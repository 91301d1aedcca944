/* Finds routes: a beam search over turns and pedal settings, a few tenths of a second at a time. */
#pragma once

#include "client/bots/rover/champion/fleet.h"
#include "common/base/random.h"

enum { BEAM_WIDTH_LIMIT = 400 };

typedef struct Beam Beam;

Beam *beam_create(void);
void beam_free(Beam *beam);

/* Looks for a plan from the first pose of `known`, and also tries leaving `known` at each stage.
 * False if there is none that is about as good as `known`. */
bool beam_search(Beam *beam, const Course *course, const Plan *known, int width, Random *random,
                 Plan *found);
