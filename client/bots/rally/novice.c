/* `novice` steers both rovers at their next beacons and round the nearest obstacle, and takes no
 * notice of other rovers. */
#include "client/bots/rally/novice.h"

#include "common/base/alloc.h"
#include "common/games/rally/messages.h"

static const double SIGHT = 25, OBSTACLE_ROOM = 2;                       /* metres */
static const double SOFT_ERROR = 4, HARD_ERROR = 25, BRAKING_ERROR = 60; /* degrees */
static const double TURNING_SPEED = 8;

/* The target, or a point beside the nearest obstacle on the way: a rover that falls starts again
 * from the same spot, so one that only steered at the beacon would fall for ever. */
static Vec target_of(const RallyCourse *course, Vec from, Vec target) {
  Vec way = vec_unit(vec_sub(target, from));
  double nearest = lesser(SIGHT, vec_distance(from, target));
  for (int i = 0; i < course->obstacle_count; i++) {
    const RoverObject *obstacle = &course->obstacles[i];
    Vec offset = vec_sub(obstacle->centre, from);
    double room = rally_obstacle_reach(course, obstacle) + OBSTACLE_ROOM;
    double along = vec_dot(way, offset);
    if (along > 0 && along < nearest && fabs(vec_cross(way, offset)) < room) {
      nearest = along;
      target = vec_along(obstacle->centre, vec_unit((Vec){offset.y, -offset.x}),
                         copysign(room, vec_cross(way, offset)));
    }
  }
  return target;
}

RoverControls rally_novice_steer(const RallyCourse *course, const RoverBody *body, Vec goal) {
  Vec target = target_of(course, body->position, goal);
  double error = wrap_degrees(vec_degrees(vec_sub(target, body->position)) - body->heading);
  int notches = (fabs(error) > SOFT_ERROR) + (fabs(error) > HARD_ERROR);
  bool brakes = fabs(error) > BRAKING_ERROR && body->speed > TURNING_SPEED;
  return (RoverControls){brakes ? PEDAL_BRAKE : PEDAL_ACCELERATE,
                         (int8_t)(error > 0 ? notches : -notches)};
}

static void *create(void) {
  return NEW(RallyMessage, 1);
}

static bool receive(void *bot, Span text, Link *link, Error *error) {
  RallyMessage *message = bot;
  if (!rally_message_parse(message, text, error))
    return false;
  if (message->kind != ROVER_TELEMETRY)
    return true;
  RoverControls controls[RALLY_TEAM_SIZE];
  for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
    const RallyRover *rover = &message->race.rovers[i];
    controls[i] =
        rally_novice_steer(&message->course, &rover->body, message->course.beacons[rover->next]);
  }
  rally_put_drive(&link->out, controls);
  return true;
}

const Strategy rally_novice = {
    .name = "novice",
    .summary = "steers at the next beacon",
    .create = create,
    .receive = receive,
    .destroy = free,
};
