/* Keeps one plan going through a run: carries it forward at each `T`, and decides how hard to look
 * for a better one. Effort is counted in work, never in time, so lockstep trials repeat. */
#pragma once

#include "client/bots/rover/champion/beam.h"
#include "common/models/rover/estimator.h"

typedef struct Pilot {
  Plan plan;
  bool has_plan;    /* clear it between runs */
  bool alarmed;     /* a wide search is owed */
  int64_t start_ms; /* of the plan's first pose */
  int64_t search_ms;
  float expected;     /* the plan's value at the last `T`, less the time since */
  double earliest_ms; /* when the plan would get home, were its risks to cost nothing */
  Beam *beam;
  Random random;
} Pilot;

/* How far ahead this vehicle must plan. */
int pilot_steps(const Handling *handling);

/* Starts the plan afresh from the outlook, keeping what is left of its moves. Fills in the course's
 * revealing steps. */
void pilot_carry_on(Pilot *pilot, Course *course, const RoverOutlook *outlook);

/* Looks once for a better route. */
void pilot_search(Pilot *pilot, const Course *course, int width, int refining_rounds);

/* If the reply is `busy` already, searches that can wait are put off. */
void pilot_improve(Pilot *pilot, const Course *course, bool busy);
