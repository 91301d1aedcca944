#include "server/library/games/rally/senses.h"

static void put_rover(float **out, const RallyCourse *course, const RallyRover *rover) {
  const RoverBody *body = &rover->body;
  const int ahead[] = {rover->next, rally_beacon_after(course, rover->next)};
  for (size_t i = 0; i < COUNT_OF(ahead); i++)
    put_vec(out, seen_along(body->direction, vec_sub(course->beacons[ahead[i]], body->position)),
            1 / ROVER_FAR);
  put(out, body->speed * (1 / ROVER_FAST));
  put(out, rover->controls.pedal);
  put(out, rover->controls.steer * 0.5);
  put(out, rover->frozen_ms * (1.0 / RALLY_FREEZE_MS));
  put(out, rover->passed / greater((double)rally_beacons_to_pass(course), 1));
  put_vec(out, body->position, 2 / greater(course->size, 1));
  put_vec(out, body->direction, 1);
}

void rally_sense(const RallyCourse *course, const RallyRace *race, float *observation) {
  float **out = &observation;
  put(out, 1 - (double)race->time_ms / greater((double)course->time_limit_ms, 1));
  put(out, course->vehicle.max_speed * (1 / ROVER_FAST));
  put(out, course->vehicle.turn * 0.01);
  put(out, course->vehicle.hard_turn * 0.01);
  for (int i = 0; i < RALLY_ROVERS; i++)
    put_rover(out, course, &race->rovers[i]);
  for (int own = 0; own < RALLY_TEAM_SIZE; own++) {
    const RoverBody *body = &race->rovers[own].body;
    for (int i = 0; i < RALLY_ROVERS; i++) {
      const RoverBody *other = &race->rovers[i].body;
      if (i == own)
        continue;
      put_vec(out, seen_along(body->direction, vec_sub(other->position, body->position)),
              1 / ROVER_FAR);
      put_vec(out, seen_along(body->direction, other->direction), other->speed * (1 / ROVER_FAST));
    }
    rover_put_obstacles(out, body, course->obstacles, (size_t)course->obstacle_count,
                        RALLY_SEEN_OBSTACLES);
  }
}

/* The way to the beacon, or past the first obstacle on the straight line to it. */
static Vec aim(const RallyCourse *course, const RallyRover *rover) {
  const double berth = 3;
  Vec from = rover->body.position, way = vec_sub(course->beacons[rover->next], from);
  Vec along = vec_unit(way);
  double first = vec_length(way);
  for (int i = 0; i < course->obstacle_count; i++) {
    const RoverObject *obstacle = &course->obstacles[i];
    Vec place = seen_along(along, vec_sub(obstacle->centre, from));
    double reach = rally_obstacle_reach(course, obstacle) + berth;
    if (place.x > 0 && place.x < first && fabs(place.y) < reach) {
      first = place.x;
      way = vec_rotate(along, (Vec){place.x, place.y - copysign(reach, place.y)});
    }
  }
  return vec_unit(way);
}

void rally_drive_simply(const RallyCourse *course, const RallyRace *race, int team,
                        double *action) {
  for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
    const RallyRover *rover = &race->rovers[team * RALLY_TEAM_SIZE + i];
    Vec way = seen_along(rover->body.direction, aim(course, rover));
    int turn = way.x < 0.92 ? STEER_HARD_LEFT : way.x < 0.997 ? STEER_LEFT : STEER_STRAIGHT;
    double pace = course->vehicle.max_speed * (turn == STEER_HARD_LEFT ? 0.3 : 0.65);
    *action++ = (rover->body.speed < pace ? PEDAL_ACCELERATE : PEDAL_BRAKE) - PEDAL_BRAKE;
    *action++ = (way.y < 0 ? -turn : turn) - STEER_HARD_RIGHT;
  }
}
