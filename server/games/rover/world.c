#include "server/games/rover/world.h"

#include "server/games/rover/rules.h"

/* An agenda is its letters, the next in the lowest byte, and then this mark. */
enum { AGENDA_END = 1, LETTER_BITS = 8 };

static const RoverRules *rules_of(const RoverWorld *world) {
  return world->rule_set == ROVER_RULES_2008 ? &rover_rules_2008 : &rover_rules_task;
}

size_t rover_world_size(const RoverMap *map) {
  return sizeof(RoverWorld) + rover_pack_count(map->most_martians) * sizeof(RoverPack);
}

void rover_world_reset(RoverWorld *world, const RoverMap *map, RoverRuleSet rule_set, uint64_t seed,
                       int run) {
  const RoverRun *start = &map->runs[run];
  memset(world, 0, rover_world_size(map));
  world->rule_set = rule_set;
  world->run = run;
  world->random = random_seeded(seed, (uint64_t)run);
  world->rover = rover_body(start->start, start->heading, 0);
  world->clearing = ROVER_NO_CLEARING;
  world->martian_count = start->enemy_count;
  rover_herd_clear(world->herd, world->martian_count);
  for (size_t i = 0; i < world->martian_count; i++) {
    const RoverEnemy *enemy = &start->enemies[i];
    RoverBody body = rover_body(enemy->position, enemy->heading, enemy->speed);
    rover_martian_place(rover_martian(world->herd, i), &body, ROVER_NO_CLEARING);
  }
}

static void bounce(RoverBody *body, double radius, const RoverContact *contact, double map_size) {
  if (!contact->disc) {
    rover_bounce_off_edge(body, map_size);
  } else {
    body->position = contact->position;
    rover_bounce_off_circle(body, contact->disc->centre,
                            contact->disc->radius + (radius + ROVER_BOUNCE_GAP));
  }
}

static void collide_martian(const RoverWorld *world, const RoverMap *map, RoverMartian martian) {
  RoverBody body = rover_martian_body(martian);
  RoverContact contact =
      rules_of(world)->martian_contact(map, rover_martian_last_position(martian), body.position);
  if (contact.disc && contact.disc->kind == ROVER_CRATER) {
    rover_martian_remove(martian);
    return;
  }
  if (contact.kind != TOUCHES_NOTHING)
    bounce(&body, ROVER_MARTIAN_RADIUS, &contact, map->size);
  rover_martian_place(martian, &body,
                      rover_terrain_clearing(&map->terrain, map->size, body.position));
}

static void let_martians_think(RoverWorld *world, const RoverMap *map) {
  for (size_t i = 0; i < world->martian_count; i++) {
    RoverMartian martian = rover_martian(world->herd, i);
    if (!rover_martian_is_present(martian))
      continue;
    double *heading = &martian.pack->heading[martian.lane];
    *heading = wrap_degrees(*heading);
    RoverBody body = rover_martian_body(martian);
    double *wander = &martian.pack->wander[martian.lane];
    rover_martian_control(
        martian, &map->martian,
        rules_of(world)->think(world, map, &map->runs[world->run].enemies[i], &body, wander));
  }
}

/* Gives whether any may have touched the rover, which has just come that far. */
static bool move_martians(RoverWorld *world, const RoverMap *map, double travelled) {
  Vec rover = world->rover.position;
  double reach = 2 * ROVER_RADIUS + travelled;
  int alerts = rover_herd_step(world->herd, world->martian_count, &map->martian, rover, reach);
  bool near = alerts & HERD_NEAR_ROVER;
  for (size_t i = 0; (alerts & HERD_STRAYED) && i < world->martian_count; i++) {
    RoverMartian martian = rover_martian(world->herd, i);
    RoverClearing clearing = rover_martian_clearing(martian);
    if (rover_clearing_holds(&clearing, rover_martian_position(martian)))
      continue;
    collide_martian(world, map, martian);
    Vec nearest = segment_nearest(rover_martian_last_position(martian),
                                  rover_martian_position(martian), rover);
    near |= vec_distance_squared(nearest, rover) < reach * reach;
  }
  return near;
}

/* The message that a contact of the rover's calls for. */
static RoverMessageKind event_of(const RoverContact *contact) {
  if (contact->kind == TOUCHES_MARTIAN)
    return ROVER_KILLED;
  if (!contact->disc || contact->disc->kind == ROVER_BOULDER)
    return ROVER_BOUNCED;
  return contact->disc->kind == ROVER_HOME ? ROVER_ARRIVED : ROVER_FELL;
}

/* Gives ROVER_BOUNCED, an ending, or 0. */
static RoverMessageKind move(RoverWorld *world, const RoverMap *map) {
  if ((int)(world->time_ms - ROVER_STEP_MS) % rules_of(world)->think_ms == 0)
    let_martians_think(world, map);
  RoverBody before = world->rover;
  rover_step(&world->rover, &map->rover, world->controls);
  double travelled = greater(before.speed, world->rover.speed) * ROVER_STEP_S;
  bool threatened = move_martians(world, map, travelled);
  world->history.bounces = (uint8_t)(world->history.bounces << 1);
  if (!threatened && rover_clearing_holds(&world->clearing, world->rover.position))
    return 0;

  RoverContact contact = rules_of(world)->rover_contact(world, map, before.position);
  RoverMessageKind event = contact.kind == TOUCHES_NOTHING ? 0 : event_of(&contact);
  if (event == ROVER_BOUNCED) {
    bounce(&world->rover, ROVER_RADIUS, &contact, map->size);
    world->history.bounces |= 1;
  }
  world->clearing = rover_terrain_clearing(&map->terrain, map->size, world->rover.position);
  return event;
}

static uint32_t agenda_now(RoverWorld *world, const RoverMap *map) {
  if (world->time_ms % ROVER_STEP_MS)
    return AGENDA_END;
  const char *letters =
      rules_of(world)->agenda(&world->history, world->time_ms, map->time_limit_ms);
  uint32_t agenda = 0;
  int shift = 0;
  for (; *letters; letters++, shift += LETTER_BITS)
    agenda |= (uint32_t)*letters << shift;
  return agenda | (uint32_t)AGENDA_END << shift;
}

static RoverEvent report(RoverWorld *world, const RoverMap *map, RoverEvent event) {
  if (rules_of(world)->note_telemetry)
    rules_of(world)->note_telemetry(world, map);
  return event;
}

RoverEvent rover_world_advance(RoverWorld *world, const RoverMap *map) {
  if (!world->agenda)
    world->agenda = agenda_now(world, map);
  while (!world->ending && world->agenda != AGENDA_END) {
    char due = (char)world->agenda;
    world->agenda >>= LETTER_BITS;
    if (due == *DUE_TELEMETRY) {
      world->prompt_ms = world->time_ms;
      return report(world, map, ROVER_PROMPTS);
    }
    if (due != *DUE_MOVE)
      return due == *DUE_POLL ? ROVER_POLLS : ROVER_DISCARDS_COMMANDS;
    RoverMessageKind event = move(world, map);
    if (event == ROVER_BOUNCED)
      return report(world, map, ROVER_BOUNCES);
    world->ending = event;
  }
  if (!world->ending && world->time_ms == map->time_limit_ms)
    world->ending = ROVER_RUN_ENDED;
  if (world->ending)
    return ROVER_ENDS;
  int64_t next_ms = world->time_ms + ROVER_STEP_MS;
  world->time_ms = next_ms < map->time_limit_ms ? next_ms : map->time_limit_ms;
  world->agenda = 0;
  return ROVER_CLOCK_MOVED;
}

/* A reply is read by the first poll strictly after its `T`. */
bool rover_world_step(RoverWorld *world, const RoverMap *map, RoverControls action) {
  for (;;) {
    RoverEvent event = rover_world_advance(world, map);
    if (event == ROVER_PROMPTS || event == ROVER_ENDS)
      return event == ROVER_PROMPTS;
    if (event == ROVER_POLLS && world->time_ms > world->prompt_ms)
      world->controls = action;
  }
}

/* The most that it can travel in one step, between now and the next `T`. */
static double longest_stride(const RoverVehicle *vehicle, double speed) {
  return (speed + vehicle->accel * ROVER_TELEMETRY_MS / 1000) * ROVER_STEP_S;
}

int64_t rover_world_quiet_until(const RoverWorld *world, const RoverMap *map, int64_t next_ms) {
  Vec rover = world->rover.position;
  RoverClearing clearing = rover_terrain_clearing(&map->terrain, map->size, rover);
  if (clearing.radius_squared <= 0)
    return next_ms;
  double stride = longest_stride(&map->rover, world->rover.speed);
  double steps = sqrt(clearing.radius_squared) / stride;
  for (size_t i = 0; i < world->martian_count; i++) {
    RoverBody body = rover_martian_body(rover_martian(world->herd, i));
    double gap = vec_distance(body.position, rover) - 2 * ROVER_RADIUS;
    steps = fmin(steps, gap / (stride + longest_stride(&map->martian, body.speed)));
  }
  int64_t telemetry_ms = next_ms + ROVER_TELEMETRY_MS - 1;
  telemetry_ms -= telemetry_ms % ROVER_TELEMETRY_MS;
  double contact_ms = (double)next_ms + ROVER_STEP_MS * floor(greater(steps, 0));
  return (int64_t)lesser(contact_ms, lesser((double)telemetry_ms, (double)map->time_limit_ms));
}
size_t rover_observation_size(const RoverMap *map) {
  return rover_sight_size(map->sight_limit) +
         map->sight_limit * (sizeof(RoverObject) + sizeof(uint32_t));
}

static void look(const RoverWorld *world, const RoverMap *map, RoverSight *sight) {
  RoverVision vision = rover_vision(&world->rover, &map->rover);
  for (uint32_t i = 0; i < world->martian_count; i++) {
    RoverMartian martian = rover_martian(world->herd, i);
    RoverDisc disc = {rover_martian_position(martian), ROVER_MARTIAN_RADIUS, i, ROVER_MARTIAN};
    if (rover_martian_is_present(martian) &&
        rover_vision_reaches(&vision, disc.centre, disc.radius))
      rover_sight_add(sight, &disc);
  }
  rover_sight_add_terrain(sight, &map->terrain, &vision);
  rules_of(world)->hide(sight, world->rover.position);
}

static RoverObject object_of(const RoverWorld *world, const RoverDisc *disc) {
  RoverObject object = {.kind = disc->kind, .centre = disc->centre, .radius = disc->radius};
  if (disc->kind == ROVER_MARTIAN) {
    RoverBody body = rover_martian_body(rover_martian(world->herd, disc->index));
    object.heading = wrap_degrees(body.heading);
    object.speed = body.speed;
  }
  return object;
}

RoverObservation rover_world_observe(const RoverWorld *world, const RoverMap *map, void *memory) {
  RoverSight sight = rover_sight_in(memory, map->sight_limit);
  look(world, map, &sight);
  RoverObject *objects = (RoverObject *)((char *)memory + rover_sight_size(map->sight_limit));
  uint32_t *indices = (uint32_t *)(objects + map->sight_limit);
  size_t count = 0;
  for (const RoverSighting *item = sight.items; item < sight.items + sight.count; item++) {
    if (!item->hidden) {
      objects[count] = object_of(world, &item->disc);
      indices[count++] = item->disc.index;
    }
  }
  RoverObservation seen = {world->time_ms, world->controls, world->rover, objects, indices, count};
  seen.rover.turn_rate = 0;
  return seen;
}
