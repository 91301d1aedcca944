/* The lander's bots. soonest.c follows a formula. Both it and the champion measure the hidden
 * physics first (probe, common/models/lander/), and send their controls through executor.
 *
 * The champion plans the whole descent, flies the first step of it, and plans again. Finding a
 * flight into a cave is hard, but improving one is easy. So a plan may at first use a virtual
 * force, with which any path can be flown. The solver then makes that force dearer, until the
 * engine does all the work.
 *
 *   1. Pick the likeliest pads                          search
 *   2. Find a route round the ground to each            route
 *   3. Make a first plan along it, by virtual force     first_guess, plan
 *   4. Lower its fuel or distance, within the rules     solver, cost
 *   5. Under CodinGame's rules, make it whole numbers   integer_plan, rounding
 *   6. At each step, fit the plan to the real state     champion */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy lander_champion, lander_soonest;
