/* Finds routes: a beam search over turns and pedal settings, a few tenths of a second at a time. */
#pragma once

#include "client/bots/rover/champion/fleet.h"
#include "common/base/random.h"

typedef struct Beam Beam;

typedef struct BeamQuery {
  const Plan *known; /* has the course's steps; the search starts from its first pose */
  bool fresh;        /* otherwise it also tries leaving `known` at each stage */
  float bound;       /* on the value */
  int width;
} BeamQuery;

Beam *beam_create(void);
void beam_free(Beam *beam);

/* False if it finds no plan within the bound. */
bool beam_search(Beam *beam, const Course *course, BeamQuery query, Random *random, Plan *found);
