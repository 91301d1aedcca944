/* Seeded brawls, compared to the last bit. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/rally/support.h"

static const char *const maps[] = {"rally/causeway",  "rally/narrows",   "rally/bullring",
                                   "rally/caldera",   "rally:craters:1", "rally:gates:2",
                                   "rally:crossing:3"};

/* Mostly steers at its beacon or at another rover, so that all kinds of event are common. */
static RoverControls brawl(const RallyRace *race, const RallyCourse *course, int index,
                           Random *random) {
  const RallyRover *rover = &race->rovers[index];
  if (!random_between(random, 0, 5))
    return (RoverControls){(int8_t)random_between(random, -1, 1),
                           (int8_t)random_between(random, -2, 2)};
  Vec goal = index ? race->rovers[0].body.position : course->beacons[rover->next];
  double side = vec_cross(rover->body.direction, vec_sub(goal, rover->body.position));
  return (RoverControls){rover->body.speed<14, side> 0 ? 2 : -2};
}

/* `sign` is -1 if `b` should be `a` turned through 180 degrees. */
static bool is_image(const RallyRover *a, const RallyRover *b, double sign,
                     const RallyCourse *course) {
  int next = (a->next + (sign < 0) * course->beacon_count / 2) % course->beacon_count;
  return b->body.position.x == sign * a->body.position.x &&
         b->body.position.y == sign * a->body.position.y &&
         b->body.direction.x == sign * a->body.direction.x &&
         b->body.direction.y == sign * a->body.direction.y && b->body.speed == a->body.speed &&
         b->body.turn_rate == a->body.turn_rate && b->next == next && b->passed == a->passed &&
         b->frozen_ms == a->frozen_ms;
}

static RallyRover mirrored(RallyRover rover, const RallyCourse *course) {
  rover.body.position = vec_scale(rover.body.position, -1);
  rover.body.direction = vec_scale(rover.body.direction, -1);
  rover.next = (rover.next + course->beacon_count / 2) % course->beacon_count;
  return rover;
}

TEST(swapping_the_seats_mirrors_the_race) {
  int collisions = 0, falls = 0, bounces = 0, passes = 0;
  for (uint64_t seed = 0; seed < 3 * COUNT_OF(maps); seed++) {
    const RallyCourse *course = course_of(play_map(maps[seed % COUNT_OF(maps)]));
    Random random = random_seeded(seed, 1);
    RallyRace race;
    rally_world_reset(&race, course, seed);
    RallyRace twin = race;
    for (int i = 0; i < RALLY_ROVERS; i++)
      twin.rovers[i ^ 2] = mirrored(race.rovers[i], course);
    bool same = true;
    while (same && !rally_race_is_over(&race, course)) {
      for (int i = 0; i < RALLY_ROVERS && race.time_ms % ROVER_TELEMETRY_MS == 0; i++)
        twin.rovers[i ^ 2].controls = race.rovers[i].controls = brawl(&race, course, i, &random);
      RallyEvents events = rally_race_step(&race, course);
      rally_race_step(&twin, course);
      collisions += events.collided != 0;
      falls += events.fell != 0;
      bounces += events.bounced != 0;
      passes += events.passed != 0;
      for (int i = 0; i < RALLY_ROVERS; i++)
        same &= is_image(&race.rovers[i], &twin.rovers[i ^ 2], -1, course);
      same &= rally_verdict(&race, course, 0) == rally_verdict(&twin, course, 1) &&
              rally_lead(&race, course, 0) == rally_lead(&twin, course, 1);
    }
    ck_assert_msg(same, "seed %d parts at %d ms", (int)seed, (int)race.time_ms);
  }
  ck_assert_msg(collisions > 100 && falls > 100 && bounces > 100 && passes > 100, "%d %d %d %d",
                collisions, falls, bounces, passes);
}

/* Each of the 24 orders has its number. */
static void order_numbered(int number, int *order) {
  for (int i = 0; i < RALLY_ROVERS; i++) {
    int place = number % (i + 1);
    number /= i + 1;
    order[i] = i;
    order[i] = order[place];
    order[place] = i;
  }
}

static RallyRace pile_up(const RallyCourse *course, Random *random) {
  RallyRace race;
  rally_world_reset(&race, course, 1);
  Vec middle = {random_uniform(random, -50, 50), random_uniform(random, -50, 50)};
  for (int i = 0; i < RALLY_ROVERS; i++) {
    Vec offset = {random_uniform(random, -2.5, 2.5), random_uniform(random, -2.5, 2.5)};
    double heading = random_uniform(random, -180, 180);
    race.rovers[i].body =
        rover_body(vec_add(middle, offset), heading, random_uniform(random, 0, 20));
  }
  return race;
}

TEST(the_order_of_the_rovers_cannot_matter_in_a_pile_up) {
  const RallyCourse *course = course_of(play_map("rally/slalom"));
  Random random = random_seeded(1, 0);
  for (int round = 0; round < 2400; round++) {
    RallyRace race = pile_up(course, &random);
    RallyRace shuffled = race;
    int order[RALLY_ROVERS];
    order_numbered(round % 24, order);
    for (int i = 0; i < RALLY_ROVERS; i++)
      shuffled.rovers[order[i]] = race.rovers[i];
    for (int step = 0; step < 10; step++) {
      rally_race_step(&race, course);
      rally_race_step(&shuffled, course);
    }
    for (int i = 0; i < RALLY_ROVERS; i++)
      ck_assert(is_image(&race.rovers[i], &shuffled.rovers[order[i]], 1, course));
  }
}

/* Straight at the seam of two boulders, which are listed in opposite orders on the two sides. */
TEST(two_boulders_met_at_once_treat_both_sides_alike) {
  const RallyCourse *course =
      square("'boulders': [{'x': 70, 'y': 2, 'r': 3}, {'x': 70, 'y': -2, 'r': 3},"
             "{'x': -70, 'y': 2, 'r': 3}, {'x': -70, 'y': -2, 'r': 3}],");
  RallyRace race;
  rally_world_reset(&race, course, 1);
  race.rovers[0].body = rover_body((Vec){60, 0}, 0, 10);
  race.rovers[2] = mirrored(race.rovers[0], course);
  while (!rally_race_step(&race, course).bounced)
    ck_assert_int_lt(race.time_ms, 1000);
  ck_assert(is_image(&race.rovers[0], &race.rovers[2], -1, course));
}

TEST(both_seats_draw_their_starts_from_the_same_spread) {
  enum { SEEDS = 4000 };
  const RallyCourse *course = square("");
  int nearer = 0;
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    RallyWorld world;
    rally_world_reset(&world, course, seed);
    nearer += rally_verdict(&world, course, 0) == RALLY_WIN;
  }
  ck_assert_int_lt(abs(nearer - SEEDS / 2), 100);
}

/* A rover may overlap a wall of boulders for a step, while one hands it on to the next. */
TEST_LOOP(a_brawl_keeps_to_the_ground_and_ignores_the_clearings, COUNT_OF(maps)) {
  const RallyCourse *course = course_of(play_map(maps[_i]));
  Random random = random_seeded(_i, 2);
  RallyRace race;
  rally_world_reset(&race, course, _i);
  RallyRace uncached = race;
  bool sound = true;
  while (sound && !rally_race_is_over(&race, course)) {
    for (int i = 0; i < RALLY_ROVERS; i++) {
      uncached.rovers[i].controls = race.rovers[i].controls = brawl(&race, course, i, &random);
      uncached.rovers[i].clearing = ROVER_NO_CLEARING;
    }
    rally_race_step(&race, course);
    rally_race_step(&uncached, course);
    for (int i = 0; i < RALLY_ROVERS; i++) {
      const RoverBody *body = &race.rovers[i].body;
      sound &= is_image(&race.rovers[i], &uncached.rovers[i], 1, course) && body->speed < 40 &&
               fabs(vec_length(body->direction) - 1) < 1e-9 &&
               greater(fabs(body->position.x), fabs(body->position.y)) < course->size / 2 - 2;
      for (int j = 0; j < course->obstacle_count; j++)
        sound &= vec_distance(body->position, course->obstacles[j].centre) >
                 rally_obstacle_reach(course, &course->obstacles[j]) - 0.5;
    }
    double lead = rally_lead(&race, course, 0);
    sound &= rally_verdict(&race, course, 0) == RALLY_WIN ? lead > -1e-9 : lead < 1e-9;
  }
  ck_assert_msg(sound, "at %d ms", (int)race.time_ms);
}
