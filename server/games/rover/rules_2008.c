/* Every oddity of the organisers' 2008 simulator, as measured from outside. Much of this is
 * plainly not what its authors meant; it is here so that old scores can be compared. */
#include "server/games/rover/rules.h"

enum { POLL_MS = 50 };

/* The order of events.
 *
 * That simulator's event queue breaks ties differently after a bounce. These three states
 * reproduce it: usual, with the poll before the `T`, and so for one period only. */
enum { QUEUE_USUAL, QUEUE_SWAPPED, QUEUE_SWAPPED_ONCE };

static void note_bounce(RoverHistory *history, int64_t time) {
  bool second_in_a_row = history->bounces & 2;
  bool third_in_a_row = second_in_a_row && (history->bounces & 4);
  int64_t phase = time % ROVER_TELEMETRY_MS;
  uint8_t *state = &history->queue_state;
  if (*state == QUEUE_USUAL)
    *state = phase == 40 ? QUEUE_SWAPPED_ONCE : phase == 70 ? QUEUE_SWAPPED : QUEUE_USUAL;
  else if (*state == QUEUE_SWAPPED ? phase == 70 || (phase == 50 && !second_in_a_row)
                                   : phase == 60 && third_in_a_row)
    *state = QUEUE_USUAL;
}

static const char *telemetry_agenda(RoverHistory *history, bool bounced, bool time_up) {
  if (history->queue_state == QUEUE_USUAL)
    return bounced ? DUE_POLL DUE_TELEMETRY DUE_MOVE : DUE_MOVE DUE_TELEMETRY DUE_POLL;
  if (history->queue_state == QUEUE_SWAPPED)
    return bounced ? DUE_TELEMETRY DUE_POLL DUE_MOVE : DUE_MOVE DUE_POLL DUE_TELEMETRY;
  history->queue_state = QUEUE_USUAL;
  if (time_up)
    return bounced ? "" : DUE_MOVE;
  return DUE_MOVE DUE_POLL DUE_TELEMETRY;
}

/* Where the time limit falls on a step, but not on a `T`. */
static bool last_move_is_made(int64_t phase, bool bounced) {
  return phase == 10 || bounced == (phase == 20 || phase == 30 || phase == 60 || phase == 80);
}

static const char *agenda(RoverHistory *history, int64_t now, int64_t time_limit) {
  bool time_up = now == time_limit;
  if (now == 0)
    return time_up ? DUE_DISCARD : DUE_DISCARD DUE_TELEMETRY;
  bool bounced = history->bounces & 1;
  if (bounced)
    note_bounce(history, now - ROVER_STEP_MS);
  int64_t phase = now % ROVER_TELEMETRY_MS;
  if (phase == 0)
    return telemetry_agenda(history, bounced, time_up);
  if (time_up && !last_move_is_made(phase, bounced))
    return "";
  return phase == POLL_MS ? DUE_MOVE DUE_POLL : DUE_MOVE;
}

/* Vision.
 *
 * A boulder hides a target if the ray to the target's centre enters it within the target's
 * radius of the eye, where the target's distance was meant. */
static bool hides(const RoverDisc *boulder, const RoverDisc *target, Vec eye) {
  Vec offset = vec_sub(boulder->centre, eye);
  double along = vec_dot(offset, vec_unit(vec_sub(target->centre, eye)));
  double depth_squared =
      boulder->radius * boulder->radius - (vec_dot(offset, offset) - along * along);
  if (depth_squared < 0)
    return false;
  double entry = along - sqrt(depth_squared);
  return entry >= 0 && entry < target->radius;
}

static bool covers(const RoverDisc *cover, const RoverDisc *target, Vec eye) {
  const double rounding = 1e-6;
  double gap = vec_distance(cover->centre, eye) - cover->radius - rounding;
  return cover->kind == ROVER_BOULDER && gap >= -2 * rounding && gap < target->radius &&
         (target->kind != ROVER_BOULDER || target->index != cover->index) &&
         hides(cover, target, eye);
}

static void hide(RoverSight *sight, Vec eye) {
  RoverSighting *end = sight->items + sight->count;
  double widest = 0;
  for (const RoverSighting *item = sight->items; item < end; item++)
    widest = greater(widest, item->disc.radius);
  for (const RoverSighting *cover = sight->items; cover < end; cover++) {
    double reach = cover->disc.radius + widest + ROVER_RADIUS;
    if (vec_distance_squared(cover->disc.centre, eye) < reach * reach)
      for (RoverSighting *item = sight->items; item < end; item++)
        item->hidden |= covers(&cover->disc, &item->disc, eye);
  }
}

/* Whether a `T` from this place shows the disc: what hide() would find, for one disc alone. */
static bool is_shown(const RoverMap *map, const RoverVision *vision, Vec eye,
                     const RoverDisc *disc) {
  if (!rover_vision_reaches(vision, disc->centre, disc->radius))
    return false;
  for (RoverNearby near = rover_nearby(&map->terrain, eye, eye, disc->radius + ROVER_RADIUS);
       rover_nearby_next(&near);)
    if (covers(near.disc, disc, eye) &&
        rover_vision_reaches(vision, near.disc->centre, near.disc->radius))
      return false;
  return true;
}

static void note_telemetry(RoverWorld *world, const RoverMap *map) {
  RoverVision vision = rover_vision(&world->rover, &map->rover);
  world->viewpoint = world->rover;
  for (uint32_t i = 0; i < world->martian_count; i++) {
    RoverMartian martian = rover_martian(world->herd, i);
    RoverDisc disc = {rover_martian_position(martian), ROVER_MARTIAN_RADIUS, i, ROVER_MARTIAN};
    martian.pack->reported[martian.lane] = is_shown(map, &vision, world->rover.position, &disc);
  }
}

/* Contacts.
 *
 * Only the end of a step counts, and solid radii are added as squares. */
static bool touches(Vec position, double body_radius, Vec centre, double radius) {
  return vec_distance_squared(position, centre) < radius * radius + body_radius * body_radius;
}

static bool past_edge(const RoverMap *map, Vec position) {
  return greater(fabs(position.x), fabs(position.y)) > map->size / 2 - ROVER_RADIUS;
}

/* What was not in the last `T` does not exist for the rover. */
static RoverContact rover_contact(const RoverWorld *world, const RoverMap *map, Vec from) {
  (void)from;
  Vec position = world->rover.position;
  if (past_edge(map, position))
    return (RoverContact){.kind = TOUCHES_EDGE};
  for (size_t i = 0; i < world->martian_count; i++) {
    RoverMartian martian = rover_martian(world->herd, i);
    if (rover_martian_is_present(martian) && martian.pack->reported[martian.lane] &&
        touches(position, ROVER_RADIUS, rover_martian_position(martian), ROVER_MARTIAN_RADIUS))
      return (RoverContact){.kind = TOUCHES_MARTIAN};
  }
  RoverVision vision = rover_vision(&world->viewpoint, &map->rover);
  const RoverDisc *first = NULL;
  for (RoverNearby near = rover_nearby(&map->terrain, position, position, ROVER_RADIUS);
       rover_nearby_next(&near);) {
    double body_radius = near.disc->kind == ROVER_BOULDER ? ROVER_RADIUS : 0;
    if (touches(position, body_radius, near.disc->centre, near.disc->radius) &&
        (!first || near.disc->index < first->index) &&
        is_shown(map, &vision, world->viewpoint.position, near.disc))
      first = near.disc;
  }
  return (RoverContact){first ? TOUCHES_DISC : TOUCHES_NOTHING, first, position};
}

static RoverContact martian_contact(const RoverMap *map, Vec from, Vec to) {
  (void)from;
  if (past_edge(map, to))
    return (RoverContact){.kind = TOUCHES_EDGE};
  const RoverDisc *first = NULL;
  for (RoverNearby near = rover_nearby(&map->terrain, to, to, ROVER_MARTIAN_RADIUS);
       rover_nearby_next(&near);) {
    double body_radius = near.disc->kind == ROVER_CRATER ? 0 : ROVER_MARTIAN_RADIUS;
    if (touches(to, body_radius, near.disc->centre, near.disc->radius) &&
        (!first || near.disc->index < first->index))
      first = near.disc;
  }
  return (RoverContact){first ? TOUCHES_DISC : TOUCHES_NOTHING, first, to};
}

/* Martians.
 *
 * All behave alike, whatever their "ai": they blend roaming, chasing and avoiding, each of which
 * has an angle to turn through and a vote on the pedal. */
#define ROAM_WEIGHT 0.2
#define ROAM_DISTANCE 2.0
#define LOOK_AHEAD_S 5.0
#define HALF_WEIGHT_DISTANCE 10.0 /* an obstacle this far off counts as much as all else */

typedef struct Urge {
  double angle, pedal;
} Urge;

/* The angle is signed, so Martians slow down only for left turns. */
static Urge urge_towards(const RoverVehicle *vehicle, double speed, double angle, double distance) {
  double rate = angle > vehicle->hard_turn ? vehicle->hard_turn : vehicle->turn;
  double needed = speed * angle;
  double possible = rate * distance;
  return (Urge){angle, (needed <= possible) + (needed <= 0.7 * possible) - 1};
}

static Urge blend(Urge a, double a_weight, Urge b, double b_weight) {
  return (Urge){a.angle * a_weight + b.angle * b_weight, a.pedal * a_weight + b.pedal * b_weight};
}

/* The obstacle's bearing is taken from the map's origin and not wrapped, so this often steers
 * the Martian straight into it. */
static Urge avoid(const RoverMap *map, const RoverBody *body, Urge urge) {
  Vec way = vec_rotate(body->direction, rover_small_turn(urge.angle));
  Vec end = vec_along(body->position, way, LOOK_AHEAD_S * body->speed);
  const RoverDisc *disc =
      rover_terrain_cast(&map->terrain, body->position, end, &(RoverMargins){0}).disc;
  if (!disc)
    return urge;
  double distance = vec_distance(body->position, disc->centre);
  double angle = vec_degrees(disc->centre) - body->heading;
  double half_width =
      to_degrees(trig_asin(lesser((disc->radius + ROVER_BOUNCE_GAP) / distance, 1)));
  angle += angle > 0 ? -half_width : half_width;
  double weight = HALF_WEIGHT_DISTANCE / (HALF_WEIGHT_DISTANCE + distance);
  return blend(urge, 1 - weight, urge_towards(&map->martian, body->speed, angle, distance), weight);
}

static RoverControls think(RoverWorld *world, const RoverMap *map, const RoverEnemy *enemy,
                           const RoverBody *body, double *wander) {
  const double least_angle = 0.1;
  const double least_vote = 0.01;
  const RoverVehicle *vehicle = &map->martian;
  *wander += random_uniform(&world->random, -1, 1);
  Urge roam = urge_towards(vehicle, body->speed, *wander, ROAM_DISTANCE);

  Vec offset = vec_sub(world->rover.position, body->position);
  double distance = vec_length(offset);
  double weight = greater(enemy->view - distance, 0);
  double angle = weight > 0 ? wrap_degrees(vec_degrees(offset) - body->heading) : 0;
  Urge chase = urge_towards(vehicle, body->speed, angle, distance);
  double share = 1 / greater(weight + ROAM_WEIGHT, 1);
  Urge urge = avoid(map, body, blend(chase, weight * share, roam, ROAM_WEIGHT * share));

  int notches = (fabs(urge.angle) > least_angle) + (fabs(urge.angle) > vehicle->turn);
  int pedal = (urge.pedal > least_vote) - (urge.pedal < -least_vote);
  return (RoverControls){(int8_t)pedal, (int8_t)(urge.angle > 0 ? notches : -notches)};
}

const RoverRules rover_rules_2008 = {
    .agenda = agenda,
    .hide = hide,
    .note_telemetry = note_telemetry,
    .rover_contact = rover_contact,
    .martian_contact = martian_contact,
    .think = think,
    .think_ms = POLL_MS,
};
