#include "server/games/rally/world.h"

#include "common/base/random.h"

void rally_world_reset(RallyWorld *world, const RallyCourse *course, uint64_t seed) {
  memset(world, 0, sizeof *world);
  Random random = random_seeded(seed, 0);
  for (int seat = 0; seat < RALLY_SEATS; seat++) {
    int next = rally_beacon_after(course, rally_start_beacon(course, seat));
    RoverBody middle = rally_body_at_rest(course, next);
    middle.position.x += random_uniform(&random, -RALLY_START_SHIFT, RALLY_START_SHIFT);
    middle.position.y += random_uniform(&random, -RALLY_START_SHIFT, RALLY_START_SHIFT);
    Vec left = {-middle.direction.y, middle.direction.x};
    for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
      RallyRover *rover = &world->rovers[seat * RALLY_TEAM_SIZE + i];
      rover->body = middle;
      rover->body.position = vec_along(middle.position, left, (0.5 - i) * RALLY_START_GAP);
      rover->clearing = ROVER_NO_CLEARING;
      rover->next = next;
    }
  }
}

/* A reply is read by the first poll strictly after its `T`, so one move comes before it. */
bool rally_world_step(RallyWorld *world, const RallyCourse *course, const RoverControls *actions) {
  if (rally_race_is_over(world, course))
    return false;
  do {
    rally_race_step(world, course);
    if (rally_race_is_over(world, course))
      return false;
    for (int i = 0; i < RALLY_ROVERS; i++)
      world->rovers[i].controls = actions[i];
  } while (world->time_ms % ROVER_TELEMETRY_MS);
  return true;
}

RallyRace rally_world_observe(const RallyWorld *world, int seat) {
  RallyRace seen = {.time_ms = world->time_ms};
  for (int i = 0; i < RALLY_ROVERS; i++) {
    RallyRover *rover = &seen.rovers[i];
    *rover = world->rovers[(i + seat * RALLY_TEAM_SIZE) % RALLY_ROVERS];
    rover->body.heading = wrap_degrees(rover->body.heading);
    rover->body.turn_rate = 0;
    rover->clearing = ROVER_NO_CLEARING;
  }
  return seen;
}
