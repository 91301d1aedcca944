/* Keeps one plan going through a run, and decides how hard to look for a better one. It refines and
 * polishes the plan at each `T`. It runs the beam search a few times a second, and more widely
 * after the plan's value has worsened sharply. It dodges whenever the plan risks capture. Effort is
 * counted in work, never in time, so lockstep trials repeat. */
#pragma once

#include "client/bots/rover/champion/beam.h"
#include "common/models/rover/estimator.h"

typedef struct Planner {
  Plan plan;
  bool has_plan;          /* clear it between runs */
  bool needs_wide_search; /* a wide search is owed */
  int64_t start_ms;       /* of the plan's first pose */
  int64_t search_ms;
  float expected;     /* the plan's value at the last `T`, less the time since */
  double earliest_ms; /* when the plan would get home, were its risks to cost nothing */
  Beam *beam;
  Random random;
} Planner;

/* How far ahead this vehicle must plan. */
int planner_steps(const Handling *handling);

/* Starts the plan afresh from the outlook, keeping what is left of its moves. Fills in the
 * problem's revealing steps. */
void planner_shift(Planner *planner, Problem *problem, const RoverOutlook *outlook);

/* Looks once for a better route. */
void planner_search(Planner *planner, const Problem *problem, int width, int refining_rounds);

/* If the reply is `busy` already, searches that can wait are put off. */
void planner_improve(Planner *planner, const Problem *problem, bool busy);
