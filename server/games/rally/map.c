#include "server/games/rally/map.h"

#include "common/base/alloc.h"
#include "common/games/rally/race.h"

enum { USUAL_SIZE = 200, LEAST_SIZE = 50, MOST_SIZE = 1000, TIME_LIMIT = 3600000, CPU_S = 20 };

/* A map's numbers have three decimals, so a distance may miss its bound by rounding alone. */
#define SLACK 1e-3

/* At these, a step is still far shorter than a rover, and turns it under 8 degrees. */
static const RoverVehicle least_vehicle = {1, 0.1, 0.1, 0, 1, 1, 1, 0, 0};
static const RoverVehicle most_vehicle = {60, 60, 60, 0, 720, 720, 10000, 0, 0};

static RoverVehicle read_vehicle(Json object) {
  RoverVehicle vehicle = RALLY_USUAL_VEHICLE;
  for (const RoverVehicleKey *key = rover_vehicle_keys; object.item && rally_has_key(key); key++)
    rover_vehicle_set(&vehicle, key,
                      json_number_or(object, key->name, rover_vehicle_value(&least_vehicle, key),
                                     rover_vehicle_value(&most_vehicle, key),
                                     rover_vehicle_value(&vehicle, key)));
  rover_vehicle_derive(&vehicle);
  return vehicle;
}

static bool are_opposite(Vec a, Vec b) {
  return a.x == -b.x && a.y == -b.y;
}

/* For messages: subtracting keeps the sign off a zero. */
static Vec opposite(Vec point) {
  return vec_sub((Vec){0, 0}, point);
}

static void check_beacon(Json where, const RallyCourse *course, int index) {
  Vec beacon = course->beacons[index];
  int twin = index - course->beacon_count / 2;
  if (twin >= 0 && !are_opposite(beacon, course->beacons[twin]))
    json_fail(where, "must be at (%.10g, %.10g), opposite beacons[%d], so that the race is fair",
              opposite(course->beacons[twin]).x, opposite(course->beacons[twin]).y, twin);
  double reach = greater(fabs(beacon.x), fabs(beacon.y)) + RALLY_BEACON_RADIUS + RALLY_BEACON_ROOM;
  if (reach > course->size / 2 + SLACK)
    json_fail(where, "its rim must be %g m inside the edge, which needs a size of %g or more",
              RALLY_BEACON_ROOM, ceil(2 * reach));
  for (int other = 0; other < index; other++) {
    double distance = vec_distance(beacon, course->beacons[other]);
    if (distance < RALLY_LEAST_LEG - SLACK)
      json_fail(where, "is %.6g m from beacons[%d]; any two must be at least %g m apart", distance,
                other, RALLY_LEAST_LEG);
    if (other == index - 1 && distance > RALLY_MOST_LEG + SLACK)
      json_fail(where, "is %.6g m from beacons[%d]; a leg may be at most %g m long", distance,
                other, RALLY_MOST_LEG);
  }
}

static void read_beacons(Json array, RallyCourse *course) {
  size_t count = json_length(array, 0, SIZE_MAX);
  if (count != 4 && count != RALLY_BEACON_LIMIT)
    json_fail(array, "must list 4 or %d beacons, not %zu", RALLY_BEACON_LIMIT, count);
  else
    course->beacon_count = (int)count;
  int index = 0;
  JSON_EACH (beacon, array) {
    course->beacons[index].x = json_number(beacon, "x", -MOST_SIZE, MOST_SIZE);
    course->beacons[index].y = json_number(beacon, "y", -MOST_SIZE, MOST_SIZE);
    check_beacon(beacon, course, index++);
  }
}

/* One at the origin is its own twin. */
static bool has_twin(const RoverTerrain *terrain, const RoverDisc *disc) {
  for (const RoverDisc *other = terrain->discs; other < terrain->discs + terrain->count; other++)
    if (other->kind == disc->kind && other->radius == disc->radius &&
        are_opposite(other->centre, disc->centre))
      return true;
  return false;
}

static void check_obstacle(Json where, const RallyMap *map, const RoverDisc *disc) {
  const RallyCourse *course = &map->course;
  if (greater(fabs(disc->centre.x), fabs(disc->centre.y)) - disc->radius > course->size / 2)
    json_fail(where, "lies outside the map");
  if (!has_twin(&map->terrain, disc))
    json_fail(where, "needs a twin of the same radius at (%.10g, %.10g), so that the race is fair",
              opposite(disc->centre).x, opposite(disc->centre).y);
  for (int i = 0; i < course->beacon_count; i++) {
    double gap =
        vec_distance(disc->centre, course->beacons[i]) - disc->radius - RALLY_BEACON_RADIUS;
    if (gap < RALLY_BEACON_ROOM - SLACK)
      json_fail(where, "must keep %g m from the rim of beacons[%d], and is %.4g m too near",
                RALLY_BEACON_ROOM, i, RALLY_BEACON_ROOM - gap);
  }
}

static void read_obstacles(Json array, RoverObjectKind kind, RallyMap *map) {
  RallyCourse *course = &map->course;
  rover_read_discs(array, kind, RALLY_OBSTACLE_LIMIT, &map->terrain);
  if (map->terrain.count > RALLY_OBSTACLE_LIMIT)
    json_fail(array, "a map may have %d craters and boulders together, not %zu",
              RALLY_OBSTACLE_LIMIT, map->terrain.count);
  JSON_EACH (entry, array) {
    const RoverDisc *disc = &map->terrain.discs[course->obstacle_count];
    check_obstacle(entry, map, disc);
    course->obstacles[course->obstacle_count++] =
        (RoverObject){.kind = kind, .centre = disc->centre, .radius = disc->radius};
  }
}

void *rally_map_load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  RallyMap *map = NEW(RallyMap, 1);
  RallyCourse *course = &map->course;
  course->size = json_number_or(root, "size", LEAST_SIZE, MOST_SIZE, USUAL_SIZE);
  course->time_limit_ms =
      json_integer_or(root, "timeLimit", ROVER_TELEMETRY_MS, TIME_LIMIT, RALLY_USUAL_TIME_LIMIT_MS);
  if (course->time_limit_ms % ROVER_STEP_MS)
    json_fail(json_find(root, "timeLimit"), "must be a multiple of the step, %d ms", ROVER_STEP_MS);
  course->laps = (int)json_integer_or(root, "laps", 1, RALLY_LAP_LIMIT, RALLY_USUAL_LAPS);
  course->vehicle = read_vehicle(json_find(root, "vehicleParams"));
  course->rover_radius = RALLY_ROVER_RADIUS;
  course->beacon_radius = RALLY_BEACON_RADIUS;
  read_beacons(json_get(root, "beacons"), course);
  read_obstacles(json_find(root, "craters"), ROVER_CRATER, map);
  read_obstacles(json_find(root, "boulders"), ROVER_BOULDER, map);
  if (json_ok(root) && map->terrain.count)
    rover_terrain_index(&map->terrain);
  facts->seats = RALLY_SEATS;
  facts->worst_score = RALLY_LOSS;
  facts->cpu_s = CPU_S;
  return map;
}

void rally_map_free(void *map) {
  rover_terrain_free(&((RallyMap *)map)->terrain);
  free(map);
}

void rally_map_write(const RallyMap *map, const char *description, Text *json) {
  const RallyCourse *course = &map->course;
  text_add(json, "{\n  \"game\": \"rally\",\n  \"description\": ");
  text_add_json_string(json, span_of(description));
  rover_write_number(json, ",\n  ", "size", course->size);
  rover_write_number(json, ",\n  ", "timeLimit", (double)course->time_limit_ms);
  rover_write_number(json, ",\n  ", "laps", course->laps);
  text_add(json, ",\n  \"vehicleParams\": ");
  for (const RoverVehicleKey *key = rover_vehicle_keys; rally_has_key(key); key++)
    rover_write_number(json, key == rover_vehicle_keys ? "{" : ", ", key->name,
                       rover_vehicle_value(&course->vehicle, key));
  text_add(json, "},\n  \"beacons\": [");
  for (int i = 0; i < course->beacon_count; i++) {
    rover_write_number(json, i ? "},\n    {" : "\n    {", "x", course->beacons[i].x);
    rover_write_number(json, ", ", "y", course->beacons[i].y);
  }
  text_add(json, "}\n  ]");
  rover_write_discs(json, "craters", &map->terrain, ROVER_CRATER);
  rover_write_discs(json, "boulders", &map->terrain, ROVER_BOULDER);
  text_add(json, "\n}\n");
}
