#include "server/games/rover/map.h"

#include "common/base/alloc.h"
#include "common/games/rover/score.h"
#include "server/games/rover/sight.h"

#define LENGTH_LIMIT 1e7
#define RATE_LIMIT 1e6 /* of speeds, accelerations and angles */
#define LEAST_TOP_SPEED 0.001

enum { DEFAULT_SIZE = 200, DEFAULT_TIME_LIMIT_MS = 30000, DEFAULT_MARTIAN_VIEW = 60 };

const char *const martian_ai_names[] = {"seek", "pursue", "guard", "wander", NULL};

const RoverVehicleKey rover_vehicle_keys[] = {
    {"maxSpeed", offsetof(RoverVehicle, max_speed), RATE_LIMIT, 20},
    {"accel", offsetof(RoverVehicle, accel), RATE_LIMIT, 2},
    {"brake", offsetof(RoverVehicle, brake), RATE_LIMIT, 3},
    {"turn", offsetof(RoverVehicle, turn), RATE_LIMIT, 20},
    {"hardTurn", offsetof(RoverVehicle, hard_turn), RATE_LIMIT, 60},
    {"rotAccel", offsetof(RoverVehicle, rot_accel), RATE_LIMIT, 120},
    {"frontView", offsetof(RoverVehicle, front_view), LENGTH_LIMIT, 60},
    {"rearView", offsetof(RoverVehicle, rear_view), LENGTH_LIMIT, 30},
    {0},
};

double rover_vehicle_value(const RoverVehicle *vehicle, const RoverVehicleKey *key) {
  return *(const double *)((const char *)vehicle + key->offset);
}

void rover_vehicle_set(RoverVehicle *vehicle, const RoverVehicleKey *key, double value) {
  *(double *)((char *)vehicle + key->offset) = value;
}

void rover_vehicle_derive(RoverVehicle *vehicle) {
  if (vehicle->max_speed < LEAST_TOP_SPEED)
    vehicle->accel = 0;
  else
    vehicle->drag = vehicle->accel / (vehicle->max_speed * vehicle->max_speed);
}

/* A .wrld file must have every key, as it had to in 2008. */
typedef Json Lookup(Json object, const char *key);

static double number(Json value, double least, double most, double fallback) {
  return value.item ? json_as_number(value, least, most) : fallback;
}

static Vec read_position(Json object) {
  double x = json_number(object, "x", -LENGTH_LIMIT, LENGTH_LIMIT);
  return (Vec){x, json_number(object, "y", -LENGTH_LIMIT, LENGTH_LIMIT)};
}

static RoverVehicle read_vehicle(Json object, Lookup *member) {
  RoverVehicle vehicle = {0};
  for (const RoverVehicleKey *key = rover_vehicle_keys; key->name; key++) {
    Json value = object.item ? member(object, key->name) : object;
    rover_vehicle_set(&vehicle, key, number(value, 0, key->most, key->fallback));
  }
  rover_vehicle_derive(&vehicle);
  return vehicle;
}

void rover_read_discs(Json array, RoverObjectKind kind, size_t limit, RoverTerrain *terrain) {
  size_t count = json_length(array, 0, limit);
  RESERVE(terrain->discs, terrain->capacity, terrain->count + count);
  JSON_EACH (disc, array) {
    Vec centre = read_position(disc);
    rover_terrain_add(terrain, kind, centre, json_number(disc, "r", 0, LENGTH_LIMIT));
  }
}

/* Without a "dir" a body faces home. */
static void read_pose(Json body, Lookup *member, Vec *position, double *heading) {
  *position = read_position(body);
  *heading =
      number(member(body, "dir"), -RATE_LIMIT, RATE_LIMIT, vec_degrees(vec_scale(*position, -1)));
  json_ignore(json_find(body, "r")); /* some contestants' generators wrote it */
}

static void read_run(Json object, Lookup *member, RoverRun *run) {
  read_pose(json_get(object, "vehicle"), member, &run->start, &run->heading);
  Json enemies = member(object, "enemies");
  run->enemies = NEW(RoverEnemy, json_length(enemies, 0, ROVER_MARTIAN_LIMIT));
  JSON_EACH (entry, enemies) {
    RoverEnemy *enemy = &run->enemies[run->enemy_count++];
    read_pose(entry, member, &enemy->position, &enemy->heading);
    enemy->speed = number(member(entry, "speed"), 0, RATE_LIMIT, 0);
    enemy->view = number(member(entry, "view"), 0, LENGTH_LIMIT, DEFAULT_MARTIAN_VIEW);
    enemy->ai = (MartianAi)json_choice_or(entry, "ai", martian_ai_names, AI_SEEK);
  }
}

static void format_discs(RoverMap *map) {
  map->text_starts = NEW(uint32_t, map->terrain.count + 1);
  for (size_t i = 0; i < map->terrain.count; i++) {
    const RoverDisc *disc = &map->terrain.discs[i];
    RoverObject object = {.kind = disc->kind, .centre = disc->centre, .radius = disc->radius};
    rover_put_object(&map->disc_text, &object);
    map->text_starts[i + 1] = (uint32_t)map->disc_text.length;
  }
}

void *rover_map_load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  Lookup *member = json_find(root, "game").item ? json_find : json_get;
  RoverMap *map = NEW(RoverMap, 1);
  map->size = number(member(root, "size"), 1, LENGTH_LIMIT, DEFAULT_SIZE);
  Json limit = member(root, "timeLimit");
  map->time_limit_ms =
      limit.item ? json_as_integer(limit, 0, ROVER_TIME_LIMIT) : DEFAULT_TIME_LIMIT_MS;
  Json rover = member(root, "vehicleParams");
  map->rover = read_vehicle(rover, member);
  if (map->rover.max_speed < LEAST_TOP_SPEED)
    json_fail(json_get(rover, "maxSpeed"), "must be at least %g", LEAST_TOP_SPEED);
  map->martian = read_vehicle(member(root, "martianParams"), member);

  rover_terrain_add(&map->terrain, ROVER_HOME, (Vec){0, 0}, ROVER_HOME_RADIUS);
  rover_read_discs(member(root, "craters"), ROVER_CRATER, ROVER_DISC_LIMIT, &map->terrain);
  rover_read_discs(member(root, "boulders"), ROVER_BOULDER, ROVER_DISC_LIMIT, &map->terrain);
  Json runs = json_get(root, "runs");
  map->runs = NEW(RoverRun, json_length(runs, 1, ROVER_RUN_LIMIT));
  JSON_EACH (run, runs) {
    read_run(run, member, &map->runs[map->run_count++]);
  }
  if (json_ok(root)) {
    rover_terrain_index(&map->terrain);
    format_discs(map);
    for (size_t i = 0; i < map->run_count; i++)
      if (map->runs[i].enemy_count > map->most_martians)
        map->most_martians = map->runs[i].enemy_count;
    map->sight_limit = map->most_martians + rover_sight_limit(&map->terrain, &map->rover);
    facts->runs = (int)map->run_count;
    facts->worst_score = (double)rover_run_score(map->time_limit_ms, ROVER_FELL, 0);
  }
  return map;
}

void rover_map_free(void *map) {
  RoverMap *rover_map = map;
  for (size_t i = 0; i < rover_map->run_count; i++)
    free(rover_map->runs[i].enemies);
  free(rover_map->runs);
  rover_terrain_free(&rover_map->terrain);
  text_free(&rover_map->disc_text);
  free(rover_map->text_starts);
  free(rover_map);
}

void rover_write_number(Text *json, const char *before, const char *key, double value) {
  text_format(json, "%s\"%s\": ", before, key);
  text_add_decimal(json, value, 3);
}

/* Opens an object, which the caller closes. */
static void write_place(Text *json, const char *before, Vec position, const char *key,
                        double value) {
  text_add(json, before);
  rover_write_number(json, "{", "x", position.x);
  rover_write_number(json, ", ", "y", position.y);
  rover_write_number(json, ", ", key, value);
}

static void write_vehicle(Text *json, const char *name, const RoverVehicle *vehicle) {
  text_format(json, ",\n  \"%s\": ", name);
  for (const RoverVehicleKey *key = rover_vehicle_keys; key->name; key++)
    rover_write_number(json, key == rover_vehicle_keys ? "{" : ", ", key->name,
                       rover_vehicle_value(vehicle, key));
  text_add(json, "}");
}

void rover_write_discs(Text *json, const char *key, const RoverTerrain *terrain,
                       RoverObjectKind kind) {
  text_format(json, ",\n  \"%s\": [", key);
  size_t written = 0;
  for (const RoverDisc *disc = terrain->discs; disc < terrain->discs + terrain->count; disc++) {
    if (disc->kind != kind)
      continue;
    write_place(json, written++ ? ",\n    " : "\n    ", disc->centre, "r", disc->radius);
    text_add(json, "}");
  }
  text_add(json, written ? "\n  ]" : "]");
}

static void write_run(Text *json, const RoverRun *run) {
  write_place(json, "\n    {\"vehicle\": ", run->start, "dir", run->heading);
  text_add(json, "}, \"enemies\": [");
  for (size_t i = 0; i < run->enemy_count; i++) {
    const RoverEnemy *enemy = &run->enemies[i];
    write_place(json, i ? ",\n      " : "\n      ", enemy->position, "dir", enemy->heading);
    rover_write_number(json, ", ", "speed", enemy->speed);
    rover_write_number(json, ", ", "view", enemy->view);
    text_format(json, ", \"ai\": \"%s\"}", martian_ai_names[enemy->ai]);
  }
  text_add(json, run->enemy_count ? "\n    ]}" : "]}");
}

void rover_map_write(const RoverMap *map, const char *description, Text *json) {
  text_add(json, "{\n  \"game\": \"rover\",\n  \"description\": ");
  text_add_json_string(json, span_of(description));
  rover_write_number(json, ",\n  ", "size", map->size);
  rover_write_number(json, ",\n  ", "timeLimit", (double)map->time_limit_ms);
  write_vehicle(json, "vehicleParams", &map->rover);
  write_vehicle(json, "martianParams", &map->martian);
  rover_write_discs(json, "craters", &map->terrain, ROVER_CRATER);
  rover_write_discs(json, "boulders", &map->terrain, ROVER_BOULDER);
  text_add(json, ",\n  \"runs\": [");
  for (size_t i = 0; i < map->run_count; i++) {
    text_add(json, i ? "," : "");
    write_run(json, &map->runs[i]);
  }
  text_add(json, "\n  ]\n}\n");
}
