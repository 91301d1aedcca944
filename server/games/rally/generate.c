/* Each beacon and obstacle is placed together with its twin. Loose obstacles leave a rover room to
 * pass between them and walls are short, so every beacon can be reached. */
#include "server/games/rally/generate.h"

#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/rally/map.h"

enum { THROW_LIMIT = 200 };

#define PASSAGE 7.0        /* between loose obstacles */
#define RUN_OFF 32.0       /* from the outermost beacon to the edge, at least */
#define VEHICLE_SPREAD 0.1 /* each constant is within this share of the usual one */

const MapStyle rally_styles[] = {
    {"open", "four beacons, and a few boulders and craters"},
    {"craters", "craters line the legs and the corners, so one shove can cost a fall"},
    {"gates", "a wall of boulders across each leg, with one gap to fight for"},
    {"crossing", "six beacons, with hairpins and legs that cross"},
    {0},
};

typedef struct Draft {
  RallyMap *map;
  RallyCourse *course;
  Random random;
} Draft;

static double tenths(double value) {
  return round(value * 10) / 10;
}

static Vec on_grid(Vec point) {
  return (Vec){tenths(point.x), tenths(point.y)};
}

static double between(Draft *draft, double least, double most) {
  return random_uniform(&draft->random, least, most);
}

static double either_side(Draft *draft) {
  return random_between(&draft->random, 0, 1) ? 1 : -1;
}

static bool legs_fit(const RallyCourse *course, double least_leg) {
  for (int i = 0; i < course->beacon_count; i++) {
    double leg = vec_length(rally_leg(course, i));
    if (leg < least_leg || leg > RALLY_MOST_LEG)
      return false;
    for (int other = 0; other < i; other++)
      if (vec_distance(course->beacons[i], course->beacons[other]) < RALLY_LEAST_LEG)
        return false;
  }
  return true;
}

/* Half of the beacons, by their bearings from the origin, each give or take `jitter`. */
typedef struct Circuit {
  int count;
  double bearings[RALLY_BEACON_LIMIT / 2], jitter;
  double least_radius, most_radius, least_leg;
} Circuit;

static void lay_beacons(Draft *draft, const Circuit *circuit) {
  RallyCourse *course = draft->course;
  course->beacon_count = 2 * circuit->count;
  double start = between(draft, 0, 360);
  double way_round = either_side(draft);
  double reach = 0;
  do {
    reach = 0;
    for (int i = 0; i < circuit->count; i++) {
      double bearing = circuit->bearings[i] + between(draft, -circuit->jitter, circuit->jitter);
      double radius = between(draft, circuit->least_radius, circuit->most_radius);
      Vec beacon = on_grid(vec_scale(vec_from_degrees(start + way_round * bearing), radius));
      course->beacons[i] = beacon;
      course->beacons[i + circuit->count] = vec_scale(beacon, -1);
      reach = greater(reach, greater(fabs(beacon.x), fabs(beacon.y)));
    }
  } while (!legs_fit(course, circuit->least_leg));
  course->size = 10 * ceil((reach + RUN_OFF) / 5);
}

/* Adds the obstacle and its twin, if they keep `gap` from the others. */
static bool place(Draft *draft, RoverObjectKind kind, Vec centre, double radius, double gap) {
  RoverTerrain *terrain = &draft->map->terrain;
  const RallyCourse *course = draft->course;
  centre = on_grid(centre);
  radius = tenths(radius);
  bool fits = 2 * (vec_length(centre) - radius) >= gap &&
              greater(fabs(centre.x), fabs(centre.y)) + radius + PASSAGE <= course->size / 2;
  for (int i = 0; i < course->beacon_count; i++)
    fits &= vec_distance(centre, course->beacons[i]) >=
            radius + RALLY_BEACON_RADIUS + RALLY_BEACON_ROOM;
  for (size_t i = 0; i < terrain->count; i++)
    fits &=
        vec_distance(centre, terrain->discs[i].centre) >= radius + terrain->discs[i].radius + gap;
  if (fits) {
    rover_terrain_add(terrain, kind, centre, radius);
    rover_terrain_add(terrain, kind, vec_scale(centre, -1), radius);
  }
  return fits;
}

/* The point `share` of the way along the leg to `beacon`, and `aside` metres to its left. */
static Vec beside_leg(const Draft *draft, int beacon, double share, double aside) {
  Vec leg = rally_leg(draft->course, beacon);
  Vec point = vec_along(draft->course->beacons[beacon], leg, share - 1);
  return vec_along(point, vec_unit((Vec){-leg.y, leg.x}), aside);
}

/* Strews pairs within `spread` of the legs, and a little beyond their ends. */
static void strew(Draft *draft, RoverObjectKind kind, int pairs, double least_radius,
                  double most_radius, double spread) {
  for (int throws = 0; pairs && throws < THROW_LIMIT; throws++) {
    int beacon = random_between(&draft->random, 0, draft->course->beacon_count - 1);
    double share = between(draft, 0, 1.3);
    Vec centre = beside_leg(draft, beacon, share, between(draft, -spread, spread));
    pairs -= place(draft, kind, centre, between(draft, least_radius, most_radius), PASSAGE);
  }
}

static void strew_a_few(Draft *draft) {
  strew(draft, ROVER_CRATER, random_between(&draft->random, 1, 2), 3, 6, 25);
  strew(draft, ROVER_BOULDER, random_between(&draft->random, 1, 3), 2, 5, 25);
}

static void lay_open(Draft *draft) {
  lay_beacons(draft, &(Circuit){2, {0, 90}, 15, 30, 65, RALLY_LEAST_LEG});
  strew_a_few(draft);
}

static void lay_craters(Draft *draft) {
  lay_beacons(draft, &(Circuit){2, {0, 90}, 12, 38, 65, 58});
  strew(draft, ROVER_CRATER, random_between(&draft->random, 7, 9), 4, 8, 24);
}

static void lay_gates(Draft *draft) {
  enum { POSTS = 3 };
  const double radius = 3;
  const double spacing = 5.5;
  lay_beacons(draft, &(Circuit){2, {0, 90}, 8, 48, 66, 70});
  for (int beacon = 0; beacon < draft->course->beacon_count / 2; beacon++) {
    double share = between(draft, 0.42, 0.58);
    double middle = between(draft, -5, 5);
    double half_gap = between(draft, 5.5, 7);
    for (int side = -1; side <= 1; side += 2)
      for (int post = 0; post < POSTS; post++)
        place(
            draft, ROVER_BOULDER,
            beside_leg(draft, beacon, share, middle + side * (half_gap + radius + post * spacing)),
            radius, -radius);
  }
}

static void lay_crossing(Draft *draft) {
  lay_beacons(draft, &(Circuit){3, {0, 120, 60}, 6, 42, 56, RALLY_LEAST_LEG});
  strew_a_few(draft);
}

/* In the order of rally_styles. */
static void (*const layouts[])(Draft *) = {lay_open, lay_craters, lay_gates, lay_crossing};

bool rally_generate(const GenerateRequest *request, Text *json, Error *error) {
  (void)error;
  RallyMap *map = NEW(RallyMap, 1);
  RallyCourse *course = &map->course;
  Draft draft = {map, course, random_seeded(request->seed, (uint64_t)request->style)};
  course->laps =
      (int)json_integer_or(request->settings, "laps", 1, RALLY_LAP_LIMIT, RALLY_USUAL_LAPS);
  course->time_limit_ms = course->laps * (RALLY_USUAL_TIME_LIMIT_MS / RALLY_USUAL_LAPS);
  for (const RoverVehicleKey *key = rover_vehicle_keys; rally_has_key(key); key++)
    rover_vehicle_set(&course->vehicle, key,
                      tenths(rover_vehicle_value(&RALLY_USUAL_VEHICLE, key) *
                             between(&draft, 1 - VEHICLE_SPREAD, 1 + VEHICLE_SPREAD)));
  layouts[request->style](&draft);
  rally_map_write(map, rally_styles[request->style].summary, json);
  rally_map_free(map);
  return true;
}
