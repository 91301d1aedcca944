#include "server/games/rover/martian_ai.h"

#define THINK_S (MARTIAN_AI_THINK_MS / 1000.0)
#define ROAM_DISTANCE 60.0
#define ROAM_PACE 0.6        /* of the top speed */
#define LONGEST_LEAD_S 4.0   /* a pursuer aims no further ahead of the rover */
#define POST_DISTANCE 20.0   /* from home, of a guard's post */
#define POST_RADIUS 2.0      /* within this of its post a guard stops, and faces outwards */
#define POUNCE_DISTANCE 25.0 /* a guard leaves its post for a rover this near */
#define BERTH 0.8            /* a way is free if it passes obstacles by this much */
#define ON_COURSE_COSINE 0.985
#define CREEP_SPEED 1.0

enum { DETOUR_LIMIT = 6 }; /* obstacles that one decision looks round */

typedef struct Goal {
  Vec offset;
  double speed; /* the most at which to go there */
} Goal;

static Goal roam(RoverWorld *world, const RoverMap *map, const RoverBody *body, double *wander) {
  *wander = 0.97 * *wander + random_uniform(&world->random, -1.5, 1.5);
  Vec way = vec_rotate(body->direction, rover_small_turn(clamp(*wander, -8, 8)));
  double distance = lesser(ROAM_DISTANCE, map->size / 4);
  Vec end = vec_along(body->position, way, distance);
  bool leaving = greater(fabs(end.x), fabs(end.y)) > map->size / 2;
  if (leaving)
    way = vec_unit(vec_scale(body->position, -1));
  return (Goal){vec_scale(way, distance), ROAM_PACE * map->martian.max_speed};
}

/* Where the rover will be when the Martian gets there, if neither turns. */
static Goal intercept(const RoverWorld *world, const RoverMap *map, const RoverBody *body) {
  Vec offset = vec_sub(world->rover.position, body->position);
  Vec velocity = vec_scale(world->rover.direction, world->rover.speed);
  double pace = greater((body->speed + map->martian.max_speed) / 2, CREEP_SPEED);
  double receding = vec_dot(velocity, vec_unit(offset));
  double seconds = vec_length(offset) / greater(pace - receding, pace / 2);
  return (Goal){vec_along(offset, velocity, lesser(seconds, LONGEST_LEAD_S)), INFINITY};
}

/* Stands between home and the rover, or near home while it senses none. */
static Goal guard(const RoverWorld *world, const RoverMap *map, const RoverBody *body,
                  bool senses_rover) {
  Vec rover = world->rover.position;
  if (senses_rover && vec_distance(rover, body->position) < POUNCE_DISTANCE &&
      vec_length(rover) < POST_DISTANCE + POUNCE_DISTANCE)
    return intercept(world, map, body);
  Vec post = vec_scale(vec_unit(senses_rover ? rover : body->position), POST_DISTANCE);
  Vec offset = vec_sub(post, body->position);
  double way_left = vec_length(offset) - POST_RADIUS;
  if (way_left <= 0)
    return (Goal){post, 0};
  return (Goal){offset, sqrt(map->martian.brake * way_left)};
}

static Goal choose_goal(RoverWorld *world, const RoverMap *map, const RoverEnemy *enemy,
                        const RoverBody *body, double *wander) {
  Vec offset = vec_sub(world->rover.position, body->position);
  bool senses_rover = vec_dot(offset, offset) < enemy->view * enemy->view;
  if (enemy->ai == AI_GUARD)
    return guard(world, map, body, senses_rover);
  if (enemy->ai == AI_WANDER || !senses_rover)
    return roam(world, map, body, wander);
  return enemy->ai == AI_PURSUE ? intercept(world, map, body) : (Goal){offset, INFINITY};
}

/* The ray starts a berth ahead, so that an obstacle close behind does not block every way. */
static RoverHit look_along(const RoverMap *map, Vec position, Vec way, double distance) {
  static const RoverMargins berth = {BERTH, BERTH, BERTH};
  return rover_terrain_cast(&map->terrain, vec_along(position, way, BERTH),
                            vec_along(position, way, BERTH + distance), &berth);
}

/* The first free way past `disc` and its neighbours, on the side to which the body is heading. */
static Vec detour(const RoverMap *map, const RoverBody *body, const RoverDisc *disc,
                  double distance) {
  double side = vec_cross(vec_sub(disc->centre, body->position), body->direction) > 0 ? 1 : -1;
  Vec way = body->direction;
  for (int i = 0; disc && i < DETOUR_LIMIT; i++) {
    Vec offset = vec_sub(disc->centre, body->position);
    double sine = lesser((disc->radius + 2 * BERTH) / vec_length(offset), 1);
    way = vec_rotate(vec_unit(offset), (Vec){sqrt(1 - sine * sine), side * sine});
    disc = look_along(map, body->position, way, distance).disc;
  }
  return way;
}

/* The angle from the heading to `way`: exact for small ones, and within a third for all. */
static double degrees_off(const RoverBody *body, Vec way) {
  return copysign(to_degrees(vec_distance(body->direction, way)), vec_cross(body->direction, way));
}

/* Turns as fast as it can while still able to stop turning at the right heading. */
static int8_t choose_steer(const RoverVehicle *vehicle, const RoverBody *body, double angle) {
  angle -= body->turn_rate * THINK_S;
  double rate = lesser(sqrt(vehicle->rot_accel * fabs(angle)), fabs(angle) / (2 * THINK_S));
  int notches = (rate > vehicle->turn / 4) + (rate > (vehicle->turn + vehicle->hard_turn) / 2);
  return (int8_t)(angle > 0 ? notches : -notches);
}

/* The speed at which a hard turn covers `angle` within `distance`. */
static double cornering_speed(const RoverVehicle *vehicle, double angle, double distance) {
  return vehicle->hard_turn * distance / (2 * fabs(angle) + 1);
}

RoverControls martian_ai_think(RoverWorld *world, const RoverMap *map, const RoverEnemy *enemy,
                               const RoverBody *body, double *wander) {
  const RoverVehicle *vehicle = &map->martian;
  Goal goal = choose_goal(world, map, enemy, body, wander);
  double distance = vec_length(goal.offset);
  Vec way = vec_unit(goal.offset);
  double quarter_turn_s = lesser(90 / vehicle->hard_turn, 4);
  double horizon = 2 + body->speed * (0.5 + quarter_turn_s);

  /* What is dead ahead comes before the goal, unless the goal is nearer. */
  RoverHit ahead = look_along(map, body->position, body->direction, horizon);
  double room = ahead.fraction * horizon;
  bool on_course = vec_dot(way, body->direction) > ON_COURSE_COSINE;
  bool blocked = ahead.disc && (room < distance || !on_course);
  const RoverDisc *obstacle = blocked ? ahead.disc : NULL;
  if (!blocked && !on_course)
    obstacle = look_along(map, body->position, way, lesser(horizon, distance)).disc;
  if (obstacle)
    way = detour(map, body, obstacle, horizon);

  double angle = degrees_off(body, way);
  double speed = cornering_speed(vehicle, angle, blocked ? room / 2 : distance);
  speed = lesser(goal.speed, blocked ? speed : greater(speed, CREEP_SPEED));
  return (RoverControls){body->speed < speed ? PEDAL_ACCELERATE : PEDAL_BRAKE,
                         choose_steer(vehicle, body, angle)};
}
