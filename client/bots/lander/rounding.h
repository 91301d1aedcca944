/* Turns a list of fractional powers into whole ones that the engine can follow. */
#pragma once

#include "client/bots/lander/plan.h"
#include "common/base/random.h"

typedef struct Powers {
  int steps;
  double at[LEG_LIMIT];
} Powers;

/* The result adds up to `total`, and its running sum keeps near that of the fractions. Each call
 * strays from them at random, by up to `straying` units. False if no such list was found. */
bool lander_round_powers(const Task *task, const Powers *fractions, double total, double straying,
                         Random *random, Powers *whole);
