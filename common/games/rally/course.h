/* All that stays the same through a race: what `I` tells, and the vehicle's hidden constants. */
#pragma once

#include "common/games/rover/messages.h"

enum { RALLY_SEATS = 2, RALLY_TEAM_SIZE = 2, RALLY_ROVERS = RALLY_SEATS * RALLY_TEAM_SIZE };
enum { RALLY_BEACON_LIMIT = 6, RALLY_OBSTACLE_LIMIT = 64 };

#define RALLY_ROVER_RADIUS 2.5
#define RALLY_BEACON_RADIUS 6.0

/* Top speed, acceleration, braking, drag, turn, hard turn and rotational acceleration. */
#define RALLY_USUAL_VEHICLE ((RoverVehicle){20, 6, 8, 6.0 / (20 * 20), 40, 110, 300, 0, 0})

typedef struct RallyCourse {
  double size; /* of the square ground, which has the origin at its centre */
  int64_t time_limit_ms;
  int laps;
  RoverVehicle vehicle; /* accel, brake, drag and rot_accel are not sent, and read as 0 */
  double rover_radius, beacon_radius;
  int beacon_count, obstacle_count;
  Vec beacons[RALLY_BEACON_LIMIT];             /* in lap order */
  RoverObject obstacles[RALLY_OBSTACLE_LIMIT]; /* craters, then boulders */
} RallyCourse;

static inline int rally_beacon_after(const RallyCourse *course, int beacon) {
  return beacon + 1 < course->beacon_count ? beacon + 1 : 0;
}

static inline int rally_beacon_before(const RallyCourse *course, int beacon) {
  return (beacon ? beacon : course->beacon_count) - 1;
}

/* From the beacon before to this one. */
static inline Vec rally_leg(const RallyCourse *course, int beacon) {
  return vec_sub(course->beacons[beacon], course->beacons[rally_beacon_before(course, beacon)]);
}

static inline double rally_lap_length(const RallyCourse *course) {
  double metres = 0;
  for (int i = 0; i < course->beacon_count; i++)
    metres += vec_length(rally_leg(course, i));
  return metres;
}

static inline int64_t rally_beacons_to_pass(const RallyCourse *course) {
  return (int64_t)course->laps * course->beacon_count;
}

/* How near a rover's centre may come to an obstacle's. */
static inline double rally_obstacle_reach(const RallyCourse *course, const RoverObject *obstacle) {
  return obstacle->radius + (obstacle->kind == ROVER_BOULDER ? course->rover_radius : 0);
}
