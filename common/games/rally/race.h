/* The rules of a race. They treat the rovers alike to the last bit: listing them in another order,
 * or turning them all through 180 degrees about the origin, changes nothing else.
 *
 * They were chosen by playing search bots against each other:
 * - A beacon is wider than a rover. With a radius of 4 m or less, parking on one won 17 to 98 % of
 *   games, and two blockers forced time-outs. With sluggish rovers, parking forced time-outs too.
 * - Blocking mattered less with small rovers, short legs, mirrored ground or a shared start line.
 * - Four seats of one rover were unfair from one start line, and never met on symmetric ground. */
#pragma once

#include "common/games/rally/course.h"
#include "common/games/rover/contact.h"

enum { RALLY_FREEZE_MS = 3000 };

/* A rover that a collision leaves slower than this keeps its heading. */
#define RALLY_LEAST_TURNED_SPEED 0.1

/* A team's result, and its score. */
typedef enum RallyVerdict { RALLY_WIN, RALLY_DRAW, RALLY_LOSS } RallyVerdict;

typedef struct RallyRover {
  /* Only `direction` decides anything, as adding 180 to a heading would round. */
  RoverBody body;
  RoverClearing clearing; /* saves looking at the obstacles; start it as ROVER_NO_CLEARING */
  int next;               /* beacon */
  int passed;             /* beacons, since the start */
  int frozen_ms;
  RoverControls controls;
} RallyRover;

/* The first two rovers are team 0, and the others team 1. */
typedef struct RallyRace {
  int64_t time_ms;
  RallyRover rovers[RALLY_ROVERS];
} RallyRace;

/* What a step brought. In each mask, bit i stands for rover i. */
typedef struct RallyEvents {
  uint8_t collided, bounced, fell, passed;
} RallyEvents;

/* At rest on the beacon before `next`, and facing `next`. */
RoverBody rally_body_at_rest(const RallyCourse *course, int next);

/* One step of ROVER_STEP_MS, exactly as the server makes it: the rovers move, collide with each
 * other, meet the ground, and pass beacons. */
RallyEvents rally_race_step(RallyRace *race, const RallyCourse *course);

/* The collisions of such a step. Gives the mask of the rovers that ran into each other. */
uint8_t rally_collide(RallyRover *rovers, double radius);

bool rally_race_is_over(const RallyRace *race, const RallyCourse *course);
bool rally_has_finished(const RallyRover *rover, const RallyCourse *course);

/* The team's rover that has passed more beacons, or else is nearer to its next. */
const RallyRover *rally_leader(const RallyRace *race, const RallyCourse *course, int team);

/* If the race were to end now. */
RallyVerdict rally_verdict(const RallyRace *race, const RallyCourse *course, int team);

/* In metres: the straight legs behind it, and the present one less the way left to the beacon's
 * rim. */
double rally_progress(const RallyRover *rover, const RallyCourse *course);

/* By how much progress the team's leader is ahead of the other's. Its sign never contradicts the
 * verdict. */
double rally_lead(const RallyRace *race, const RallyCourse *course, int team);
