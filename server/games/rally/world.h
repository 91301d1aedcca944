/* A race as numbers. A world is one block without a pointer, so assigning it takes a snapshot.
 * Nothing here allocates, and every call takes the course that the world was reset with. */
#pragma once

#include "common/games/rally/race.h"

/* Seat 0 is team 0. Set a rover's controls at a poll, between calls of rally_race_step(). */
typedef RallyRace RallyWorld;

/* Teammates start this far apart, and the seed shifts each team up to this far along each axis. */
#define RALLY_START_GAP 7.0
#define RALLY_START_SHIFT 1.5

static inline int rally_start_beacon(const RallyCourse *course, int seat) {
  return seat * course->beacon_count / RALLY_SEATS;
}

/* Leaves the world at its first `T`. */
void rally_world_reset(RallyWorld *world, const RallyCourse *course, uint64_t seed);

/* Plays up to the next `T`, as for bots that answer at once. `actions` holds the controls of all
 * RALLY_ROVERS, seat 0's first. False once the race is over. */
bool rally_world_step(RallyWorld *world, const RallyCourse *course, const RoverControls *actions);

/* What the seat's `T` tells, unrounded: its own rovers come first, and turn rates are 0. */
RallyRace rally_world_observe(const RallyWorld *world, int seat);
