#include "common/games/rally/race.h"

RoverBody rally_body_at_rest(const RallyCourse *course, int next) {
  Vec direction = vec_unit(rally_leg(course, next));
  return (RoverBody){.position = course->beacons[rally_beacon_before(course, next)],
                     .direction = direction,
                     .heading = vec_degrees(direction)};
}

/* What the other rovers do to one. Its own place stays zero. */
typedef struct Blows {
  Vec kicks[RALLY_ROVERS], shoves[RALLY_ROVERS];
} Blows;

/* Rounding makes a plain sum depend on the order of its terms. This one does not, and negating
 * the terms negates it exactly. */
static double orderless_sum(double a, double b, double c) {
  double low = lesser(a, b);
  double high = greater(a, b);
  return (lesser(low, c) + greater(high, c)) + clamp(c, low, high);
}

static Vec sum_of_others(const Vec *terms, int own) {
  Vec a = terms[own ^ 1];
  Vec b = terms[own ^ 2];
  Vec c = terms[own ^ 3];
  return (Vec){orderless_sum(a.x, b.x, c.x), orderless_sum(a.y, b.y, c.y)};
}

static Vec velocity_of(const RoverBody *body) {
  return vec_scale(body->direction, body->speed);
}

static void kick(RoverBody *body, Vec change) {
  Vec velocity = vec_add(velocity_of(body), change);
  body->speed = vec_length(velocity);
  body->turn_rate = 0;
  if (body->speed >= RALLY_LEAST_TURNED_SPEED) {
    body->direction = vec_unit(velocity);
    body->heading = vec_degrees(body->direction);
  }
}

/* Two rovers on the very same spot have no line between them, so they wait for one to move. */
static bool overlap(const RallyRover *a, const RallyRover *b, double radius) {
  double squared = vec_distance_squared(a->body.position, b->body.position);
  return squared < 4 * radius * radius && squared > 1e-12 && !a->frozen_ms && !b->frozen_ms;
}

static uint8_t resolve_overlaps(RallyRover *rovers, double radius) {
  Blows blows[RALLY_ROVERS] = {0};
  uint8_t collided = 0;
  for (int a = 0; a < RALLY_ROVERS; a++) {
    for (int b = 0; b < RALLY_ROVERS; b++) {
      if (!overlap(&rovers[a], &rovers[b], radius))
        continue;
      Vec offset = vec_sub(rovers[b].body.position, rovers[a].body.position);
      double distance = vec_length(offset);
      Vec normal = vec_scale(offset, 1 / distance);
      blows[a].shoves[b] = vec_scale(normal, (distance - (2 * radius + ROVER_BOUNCE_GAP)) / 2);
      double closing =
          vec_dot(vec_sub(velocity_of(&rovers[a].body), velocity_of(&rovers[b].body)), normal);
      if (closing > 0) {
        blows[a].kicks[b] = vec_scale(normal, -closing);
        collided |= 1 << a;
      }
    }
  }
  for (int i = 0; i < RALLY_ROVERS; i++) {
    RoverBody *body = &rovers[i].body;
    body->position = vec_add(body->position, sum_of_others(blows[i].shoves, i));
    if (collided >> i & 1)
      kick(body, sum_of_others(blows[i].kicks, i));
  }
  return collided;
}

uint8_t rally_collide(RallyRover *rovers, double radius) {
  for (int a = 0; a < RALLY_ROVERS; a++)
    for (int b = 0; b < a; b++)
      if (overlap(&rovers[a], &rovers[b], radius))
        return resolve_overlaps(rovers, radius);
  return 0;
}

static RoverClearing clearing_round(const RallyCourse *course, Vec centre) {
  const double rounding = 1e-6;
  double room = course->size / 2 - course->rover_radius - greater(fabs(centre.x), fabs(centre.y));
  for (int i = 0; i < course->obstacle_count; i++) {
    const RoverObject *obstacle = &course->obstacles[i];
    room = lesser(room,
                  vec_distance(centre, obstacle->centre) - rally_obstacle_reach(course, obstacle));
  }
  room -= rounding;
  return room > 0 ? (RoverClearing){centre, room * room} : ROVER_NO_CLEARING;
}

/* Of two obstacles met at once, twins of each other must be chosen for the mirrored race. So the
 * choice goes by kind, by size and by side, not by their places in the list. */
static bool wins_tie(const RoverObject *a, const RoverObject *b, Vec from) {
  if (a->kind != b->kind)
    return a->kind == ROVER_CRATER;
  if (a->radius != b->radius)
    return a->radius > b->radius;
  return vec_cross(vec_sub(a->centre, from), vec_sub(b->centre, from)) > 0;
}

/* The first obstacle on the way, if it comes before `*fraction` of it, which is then updated. */
static const RoverObject *first_obstacle(const RallyCourse *course, Vec from, Vec span,
                                         double *fraction) {
  const RoverObject *first = NULL;
  for (int i = 0; i < course->obstacle_count; i++) {
    const RoverObject *obstacle = &course->obstacles[i];
    double entry = rover_entry_fraction(vec_sub(from, obstacle->centre), span,
                                        rally_obstacle_reach(course, obstacle));
    if (entry < *fraction || (first && entry == *fraction && wins_tie(obstacle, first, from))) {
      *fraction = entry;
      first = obstacle;
    }
  }
  return first;
}

/* Gives ROVER_BOUNCED, ROVER_FELL or 0, for a rover that has just come from `from`. */
static RoverMessageKind meet_ground(RoverBody *body, const RallyCourse *course, Vec from) {
  Vec span = vec_sub(body->position, from);
  double limit = course->size / 2 - course->rover_radius;
  double fraction = lesser(rover_edge_fraction(from, body->position, limit), 1);
  const RoverObject *obstacle = first_obstacle(course, from, span, &fraction);
  Vec normal;
  if (obstacle && obstacle->kind == ROVER_CRATER)
    return ROVER_FELL;
  if (obstacle) {
    normal = vec_unit(vec_sub(vec_along(from, span, fraction), obstacle->centre));
    body->position = vec_along(obstacle->centre, normal,
                               rally_obstacle_reach(course, obstacle) + ROVER_BOUNCE_GAP);
  } else if (!rover_leave_edge(&body->position, course->rover_radius, course->size, &normal)) {
    return 0;
  }
  /* Another rover may have shoved it there, while it stood or was driving away. */
  if (body->speed < RALLY_LEAST_TURNED_SPEED || vec_dot(body->direction, normal) >= 0)
    return 0;
  rover_bounce(body, normal);
  return ROVER_BOUNCED;
}

static RoverMessageKind finish_move(RallyRover *rover, const RallyCourse *course, Vec from) {
  if (rover_clearing_holds(&rover->clearing, from) &&
      rover_clearing_holds(&rover->clearing, rover->body.position))
    return 0;
  RoverMessageKind event = meet_ground(&rover->body, course, from);
  if (event == ROVER_FELL) {
    rover->body = rally_body_at_rest(course, rover->next);
    rover->frozen_ms = RALLY_FREEZE_MS;
  }
  rover->clearing = clearing_round(course, rover->body.position);
  return event;
}

static bool pass_beacon(RallyRover *rover, const RallyCourse *course) {
  if (vec_distance_squared(rover->body.position, course->beacons[rover->next]) >
      course->beacon_radius * course->beacon_radius)
    return false;
  rover->next = rally_beacon_after(course, rover->next);
  rover->passed++;
  return true;
}

RallyEvents rally_race_step(RallyRace *race, const RallyCourse *course) {
  Vec from[RALLY_ROVERS];
  for (int i = 0; i < RALLY_ROVERS; i++) {
    RallyRover *rover = &race->rovers[i];
    from[i] = rover->body.position;
    if (!rover->frozen_ms)
      rover_advance(&rover->body, &course->vehicle, rover->controls, ROVER_STEP_S);
  }
  RallyEvents events = {.collided = rally_collide(race->rovers, course->rover_radius)};
  for (int i = 0; i < RALLY_ROVERS; i++) {
    RallyRover *rover = &race->rovers[i];
    if (rover->frozen_ms) {
      rover->frozen_ms = rover->frozen_ms > ROVER_STEP_MS ? rover->frozen_ms - ROVER_STEP_MS : 0;
      continue;
    }
    RoverMessageKind event = finish_move(rover, course, from[i]);
    events.bounced |= (event == ROVER_BOUNCED) << i;
    events.fell |= (event == ROVER_FELL) << i;
    events.passed |= pass_beacon(rover, course) << i;
  }
  race->time_ms += ROVER_STEP_MS;
  return events;
}

bool rally_has_finished(const RallyRover *rover, const RallyCourse *course) {
  return rover->passed >= rally_beacons_to_pass(course);
}

bool rally_race_is_over(const RallyRace *race, const RallyCourse *course) {
  for (int i = 0; i < RALLY_ROVERS; i++)
    if (rally_has_finished(&race->rovers[i], course))
      return true;
  return race->time_ms >= course->time_limit_ms;
}

static double distance_to_next(const RallyRover *rover, const RallyCourse *course) {
  return vec_distance(rover->body.position, course->beacons[rover->next]);
}

/* Positive if `a` is ahead. Rovers that have finished are level. */
static double compare(const RallyRover *a, const RallyRover *b, const RallyCourse *course) {
  if (a->passed != b->passed || rally_has_finished(a, course))
    return a->passed - b->passed;
  return distance_to_next(b, course) - distance_to_next(a, course);
}

const RallyRover *rally_leader(const RallyRace *race, const RallyCourse *course, int team) {
  const RallyRover *first = &race->rovers[team * RALLY_TEAM_SIZE];
  return compare(first, first + 1, course) >= 0 ? first : first + 1;
}

RallyVerdict rally_verdict(const RallyRace *race, const RallyCourse *course, int team) {
  double ahead =
      compare(rally_leader(race, course, team), rally_leader(race, course, !team), course);
  return ahead > 0 ? RALLY_WIN : ahead < 0 ? RALLY_LOSS : RALLY_DRAW;
}

double rally_progress(const RallyRover *rover, const RallyCourse *course) {
  double metres = 0;
  int beacon = rover->next;
  for (int i = 0; i < course->beacon_count; i++) {
    beacon = rally_beacon_before(course, beacon);
    int times = (rover->passed + course->beacon_count - 1 - i) / course->beacon_count;
    metres += times * vec_length(rally_leg(course, beacon));
  }
  if (rally_has_finished(rover, course))
    return metres;
  double leg = vec_length(rally_leg(course, rover->next));
  return metres + clamp(leg + course->beacon_radius - distance_to_next(rover, course), 0, leg);
}

double rally_lead(const RallyRace *race, const RallyCourse *course, int team) {
  return rally_progress(rally_leader(race, course, team), course) -
         rally_progress(rally_leader(race, course, !team), course);
}
