/* Finds a rough route by beam search. It drives simulated rovers forward a few tenths of a second
 * at a time, with several turns and pedal settings, and goes on with those that selection.h
 * keeps. */
#pragma once

#include "client/bots/rover/champion/rollout.h"
#include "common/base/random.h"

typedef struct Beam Beam;

typedef struct BeamQuery {
  const Plan *known; /* has the problem's steps; the search starts from its first pose */
  bool fresh;        /* otherwise it also tries leaving `known` at each stage */
  float bound;       /* on the value */
  int width;
} BeamQuery;

Beam *beam_create(void);
void beam_free(Beam *beam);

/* False if it finds no plan within the bound. */
bool beam_search(Beam *beam, const Problem *problem, BeamQuery query, Random *random, Plan *found);
