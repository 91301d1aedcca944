/* The game as the 2008 task text describes it. */
#include "server/games/rover/martian_ai.h"

static const char *agenda(RoverHistory *history, int64_t now, int64_t time_limit) {
  (void)history;
  (void)time_limit;
  if (now == 0)
    return DUE_TELEMETRY;
  return now % ROVER_TELEMETRY_MS ? DUE_MOVE DUE_POLL : DUE_MOVE DUE_TELEMETRY DUE_POLL;
}

/* The first thing that a body meets on its way, and in `fraction` how far along. */
static RoverContact sweep(const RoverMap *map, Vec from, Vec to, const RoverMargins *margins,
                          double *fraction) {
  *fraction = rover_edge_fraction(from, to, map->size / 2 - ROVER_RADIUS);
  RoverHit hit = rover_terrain_cast(&map->terrain, from, to, margins);
  if (!hit.disc || hit.fraction >= *fraction)
    return (RoverContact){.kind = *fraction <= 1 ? TOUCHES_EDGE : TOUCHES_NOTHING};
  *fraction = hit.fraction;
  return (RoverContact){TOUCHES_DISC, hit.disc, vec_along(from, vec_sub(to, from), hit.fraction)};
}

static RoverContact rover_contact(const RoverWorld *world, const RoverMap *map, Vec from) {
  static const RoverMargins margins = {.boulder = ROVER_RADIUS};
  double first = 0;
  Vec to = world->rover.position;
  RoverContact contact = sweep(map, from, to, &margins, &first);
  for (size_t i = 0; i < world->martian_count; i++) {
    RoverMartian martian = rover_martian(world->herd, i);
    Vec before = vec_sub(from, rover_martian_last_position(martian));
    Vec change = vec_sub(vec_sub(to, rover_martian_position(martian)), before);
    double fraction = rover_entry_fraction(before, change, ROVER_RADIUS + ROVER_MARTIAN_RADIUS);
    if (rover_martian_is_present(martian) && fraction < 1 && fraction <= first)
      return (RoverContact){.kind = TOUCHES_MARTIAN};
  }
  return contact;
}

static RoverContact martian_contact(const RoverMap *map, Vec from, Vec to) {
  static const RoverMargins margins = {.home = ROVER_MARTIAN_RADIUS,
                                       .boulder = ROVER_MARTIAN_RADIUS};
  double fraction = 0;
  return sweep(map, from, to, &margins, &fraction);
}

const RoverRules rover_rules_task = {
    .agenda = agenda,
    .hide = rover_sight_cast_shadows,
    .rover_contact = rover_contact,
    .martian_contact = martian_contact,
    .think = martian_ai_think,
    .think_ms = MARTIAN_AI_THINK_MS,
};
