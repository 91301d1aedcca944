/* The strongest rover bot. The rover turns no faster at high speed than at low, so the shortest way
 * is seldom the quickest. The bot therefore keeps a plan (plan.h): a heading and a speed for each
 * 100 ms of the next 8 to 16 s. A plan's value is its time home in seconds, plus a price in seconds
 * for each risk. At each `T`, champion.c takes these steps:
 *
 *   1. Learn the vehicle and the delay of commands    common/models/rover/estimator.h
 *   2. Remember obstacles and seen ground             known_map, ground, walls, blind_risk
 *   3. Update the distance home from everywhere       mesh, distance_field
 *   4. Track the Martians, and forecast them          martians, martian_vehicle, chase, forecast
 *   5. Look for a plan of lower value                 planner, which calls:
 *        a rough route                                beam, selection
 *        the racing line on that route                refine, trajectory, ddp
 *        feints past Martians                         dodge
 *        small random changes                         polish
 *      Each plan is simulated and priced by           rollout, handling, hazards, run_history
 *   6. Send the commands nearest to its first step    rounding, reply
 *   7. Draw for the viewer                            drawing
 *
 * It plans from where the rover will be when its reply takes effect, and skips to the newest `T`
 * when it falls behind. It is not told the rule set: a slow command poll shows that the 2008 rules
 * apply. In lockstep it repeats exactly, and --seed varies its random choices.
 *
 * It has three known weaknesses. It does not explore for the sake of later runs, and at a new wall
 * it can only guess which way to go. It does not foresee how a Martian steers round an obstacle, so
 * it never hides behind one. A much faster pursuer that meets it in a run's first seconds often
 * catches it. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rover_champion;
