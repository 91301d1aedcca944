/* The two bots that search. `racer` plans as if the other team were not there.
 *
 * `champion` sees a race as two duels, each between one team's racer and the other team's blocker.
 * Each role has a simple default behaviour (policy.h), and a plan says where to depart from that.
 * At each `T`, searcher.c takes these steps:
 *
 *   1. Learn the vehicle and the delay of commands    common/models/rally/tracker.h
 *   2. Give out the roles, and list what is near      scene, route, estimates
 *   3. Vary its plan, and the opponent's answers      planner, plan
 *   4. Simulate all four rovers for about a second    rollout, rollout_lanes, state, motion, policy
 *   5. Judge where each simulation ends               duel, network
 *
 * --effort multiplies the number of simulations. It counts work and not time, so a lockstep race is
 * the same on every machine.
 *
 * It has two known weaknesses. It never blocks with its leading rover, and its network judges a
 * vehicle less well if that is far from the usual one. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rally_champion, rally_racer;
