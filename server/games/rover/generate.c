#include "server/games/rover/generate.h"

#include "common/base/alloc.h"
#include "server/games/rover/layouts.h"
#include "server/games/rover/path.h"

enum { ATTEMPT_LIMIT = 100, THROW_LIMIT = 10000, DEFAULT_RUNS = 5, MARTIAN_VIEW = 60 };
enum { LEAST_SIZE = 150, MOST_SIZE = 800, MOST_RUNS = 20, MOST_MARTIANS = 200, SPARE_MS = 10000 };

#define BERTH 0.4             /* the way home is this much wider on each side than it must be */
#define MARTIAN_DISTANCE 50.0 /* from the start, at least */

const MapStyle rover_styles[] = {
    {"open", "scattered boulders and craters, and a few Martians"},
    {"craters", "craters packed to within a metre or two of each other"},
    {"forest", "a dense field of small boulders"},
    {"spiral", "one wall that winds round home"},
    {"maze", "corridors between walls of boulders or craters"},
    {"dead-ends", "rings and walls with one opening, and cups that trap"},
    {"swarm", "open ground and 25 to 45 fast Martians"},
    {"square-lattice", "equal craters in rows and columns, 1 to 1.5 m apart"},
    {"hex-lattice", "equal craters in a honeycomb, 1 to 1.5 m apart"},
    {"foggy-rings", "rings with one opening each, for a rover with short sight"},
    {"slow-rings", "rings with one opening each, for a rover with slow steering"},
    {"pack", "open ground and 45 Martians, much faster and nimbler than the rover"},
    {0},
};

enum { ANY = -1, STANDARD, FAST, SLOW_TURNING, SHORT_SIGHTED, NIMBLE };
static const char *const vehicle_names[] = {"standard",      "fast",   "slow-turning",
                                            "short-sighted", "nimble", NULL};

/* Top speed, acceleration, braking, (drag,) turn, hard turn, rotational acceleration, views. */
typedef struct VehicleRange {
  RoverVehicle least, most;
} VehicleRange;

/* In the order of vehicle_names. */
static const VehicleRange vehicles[] = {
    {{18, 2, 3, 0, 15, 50, 100, 60, 30}, {25, 3.5, 5, 0, 30, 70, 160, 100, 40}},
    {{30, 4, 6, 0, 20, 60, 120, 90, 30}, {40, 7, 10, 0, 30, 80, 200, 130, 50}},
    {{28, 2.5, 4, 0, 8, 20, 20, 80, 30}, {36, 4, 6, 0, 14, 35, 50, 120, 40}},
    {{24, 2.5, 4, 0, 20, 60, 120, 17, 8}, {31, 4, 7, 0, 30, 80, 180, 26, 12}},
    {{12, 3, 5, 0, 30, 90, 250, 40, 20}, {18, 6, 9, 0, 45, 130, 400, 60, 30}},
};

static const VehicleRange usual_martians = {{12, 2, 3, 0, 20, 50, 120, 60, 30},
                                            {20, 3, 5, 0, 25, 70, 180, 60, 30}};
static const VehicleRange fast_martians = {{22, 3, 4, 0, 20, 60, 150, 60, 30},
                                           {30, 4.5, 6, 0, 30, 80, 200, 60, 30}};
static const VehicleRange nimble_martians = {{30, 5, 6, 0, 30, 100, 300, 60, 30},
                                             {38, 7, 9, 0, 45, 130, 450, 60, 30}};

typedef struct Recipe {
  int least_size, most_size;
  int vehicle;
  int least_martians, most_martians;
  /* The time limit allows for `detour` times the longest way, at no more than `pace` m/s. */
  double pace, detour;
  RoverScatter scatter;
  /* The rest is optional. */
  void (*lay_walls)(RoverDraft *draft);
  void (*fill)(RoverDraft *draft, const RoverScatter *scatter); /* in place of rover_scatter() */
  const VehicleRange *martian;                                  /* in place of the usual ones */
} Recipe;

/* In the order of rover_styles, which is part of each map's seed: new styles go last. */
static const Recipe recipes[] = {
    {300, 600, ANY, 2, 6, 25, 1.6, .scatter = {1400, 0.3, 1.5, 14, 3, 6}},
    {200, 300, ANY, 0, 0, 8, 1.8, .scatter = {14, 1, 3, 15, 1, 2}},
    {220, 320, ANY, 0, 3, 10, 1.8, .scatter = {70, 0.03, 0.6, 3, 1.5, 3}},
    {300, 420, ANY, 0, 3, 14, 2.5, {2500, 0.3, 1, 4, 5, 8}, .lay_walls = rover_lay_spiral},
    {220, 320, ANY, 0, 0, 10, 4, {6000, 0.3, 0.8, 2, 8, 10}, .lay_walls = rover_lay_maze},
    {280, 400, ANY, 0, 3, 12, 3, {2500, 0.3, 1, 5, 8, 10}, .lay_walls = rover_lay_dead_ends},
    {350, 500, ANY, 25, 45, 20, 1.8, {2500, 0.3, 1.5, 8, 4, 8}, .martian = &fast_martians},
    {200, 300, STANDARD, 0, 0, 5, 2, {0, 1, 3, 8, 1, 1.5}, .fill = rover_fill_squares},
    {200, 300, STANDARD, 0, 0, 5, 2, {0, 1, 3, 8, 1, 1.5}, .fill = rover_fill_hexagons},
    {280, 400, SHORT_SIGHTED, 0, 0, 10, 4, {6000, 0.3, 1, 4, 8, 10}, .lay_walls = rover_lay_rings},
    {280, 400, SLOW_TURNING, 0, 0, 10, 4, {6000, 0.3, 1, 4, 8, 10}, .lay_walls = rover_lay_rings},
    {350, 500, STANDARD, 45, 45, 15, 2, {2500, 0.3, 1.5, 8, 4, 8}, .martian = &nimble_martians},
};

typedef struct Order {
  const Recipe *recipe;
  int vehicle, size, runs, martians;
} Order;

static double tenths_between(Random *random, double least, double most) {
  return round(random_uniform(random, least, most) * 10) / 10;
}

static RoverVehicle choose_vehicle(Random *random, const VehicleRange *range) {
  RoverVehicle vehicle = {0};
  for (const RoverVehicleKey *key = rover_vehicle_keys; key->name; key++)
    rover_vehicle_set(&vehicle, key,
                      tenths_between(random, rover_vehicle_value(&range->least, key),
                                     rover_vehicle_value(&range->most, key)));
  rover_vehicle_derive(&vehicle);
  return vehicle;
}

/* A free spot at least `distance` from `avoided`. */
static bool find_spot(const RoverDraft *draft, Vec avoided, double distance, double room,
                      Vec *spot) {
  for (int i = 0; i < THROW_LIMIT; i++) {
    *spot = rover_draft_point(draft);
    if (vec_distance(*spot, avoided) >= distance && rover_draft_has_room(draft, *spot, 0, room))
      return true;
  }
  return false;
}

static bool place_start(const RoverDraft *draft, RoverRun *run) {
  if (!find_spot(draft, (Vec){0, 0}, draft->inner, ROVER_START_ROOM, &run->start))
    return false;
  double homeward = vec_degrees(vec_scale(run->start, -1));
  run->heading = round(wrap_degrees(homeward + random_uniform(draft->random, -75, 75)));
  return true;
}

static bool place_martians(const RoverDraft *draft, int count, RoverRun *run) {
  static const MartianAi ais[] = {AI_SEEK,   AI_SEEK,   AI_SEEK,   AI_PURSUE,
                                  AI_PURSUE, AI_WANDER, AI_WANDER, AI_GUARD};
  run->enemies = NEW(RoverEnemy, (size_t)count);
  while (run->enemy_count < (size_t)count) {
    RoverEnemy *enemy = &run->enemies[run->enemy_count++];
    enemy->heading = random_between(draft->random, -179, 180);
    enemy->view = MARTIAN_VIEW;
    enemy->ai = ais[random_between(draft->random, 0, COUNT_OF(ais) - 1)];
    if (!find_spot(draft, run->start, MARTIAN_DISTANCE, 2 * ROVER_RADIUS, &enemy->position))
      return false;
  }
  return true;
}

/* False unless there is a way home from every start. */
static bool set_time_limit(RoverMap *map, const Recipe *recipe) {
  RoverVehicle careful = map->rover;
  careful.max_speed = lesser(careful.max_speed, recipe->pace);
  rover_vehicle_derive(&careful);
  double longest = 0;
  for (size_t i = 0; i < map->run_count; i++) {
    int64_t work = ROVER_PATH_WORK;
    double length = rover_path_length(map, map->runs[i].start, BERTH, &work);
    if (!isfinite(length))
      return false;
    longest = greater(longest, length);
  }
  double limit_ms = rover_path_time_ms(&careful, longest * recipe->detour) + SPARE_MS;
  map->time_limit_ms = 1000 * (int64_t)ceil(limit_ms / 1000);
  return true;
}

static bool attempt(const Order *order, Random *random, RoverMap *map) {
  const Recipe *recipe = order->recipe;
  map->size = order->size;
  map->rover = choose_vehicle(random, &vehicles[order->vehicle]);
  map->martian = choose_vehicle(random, recipe->martian ? recipe->martian : &usual_martians);
  map->run_count = (size_t)order->runs;
  map->runs = NEW(RoverRun, map->run_count);
  rover_terrain_add(&map->terrain, ROVER_HOME, (Vec){0, 0}, ROVER_HOME_RADIUS);

  RoverDraft draft = {map, random, .inner = 0.4 * map->size};
  if (recipe->lay_walls)
    recipe->lay_walls(&draft);
  for (size_t i = 0; i < map->run_count; i++)
    if (!place_start(&draft, &map->runs[i]))
      return false;
  (recipe->fill ? recipe->fill : rover_scatter)(&draft, &recipe->scatter);
  for (size_t i = 0; i < map->run_count; i++)
    if (!place_martians(&draft, order->martians, &map->runs[i]))
      return false;
  rover_terrain_index(&map->terrain);
  return set_time_limit(map, recipe);
}

static Order take_order(const GenerateRequest *request, Random *random) {
  const Recipe *recipe = &recipes[request->style];
  int vehicle = recipe->vehicle == ANY ? random_between(random, STANDARD, NIMBLE) : recipe->vehicle;
  int size = 10 * random_between(random, recipe->least_size / 10, recipe->most_size / 10);
  int martians = random_between(random, recipe->least_martians, recipe->most_martians);
  Json settings = request->settings;
  Order order = {.recipe = recipe};
  order.vehicle = json_choice_or(settings, "vehicle", vehicle_names, vehicle);
  order.size = (int)json_integer_or(settings, "size", LEAST_SIZE, MOST_SIZE, size);
  order.runs = (int)json_integer_or(settings, "runs", 1, MOST_RUNS, DEFAULT_RUNS);
  order.martians = (int)json_integer_or(settings, "martians", 0, MOST_MARTIANS, martians);
  return order;
}

bool rover_generate(const GenerateRequest *request, Text *json, Error *error) {
  Random random = random_seeded(request->seed, (uint64_t)request->style);
  Order order = take_order(request, &random);
  bool made = false;
  for (int i = 0; i < ATTEMPT_LIMIT && !made; i++) {
    RoverMap *map = NEW(RoverMap, 1);
    made = attempt(&order, &random, map);
    if (made) {
      char *description = alloc_format("A %s rover; %s.", vehicle_names[order.vehicle],
                                       rover_styles[request->style].summary);
      rover_map_write(map, description, json);
      free(description);
    }
    rover_map_free(map);
  }
  return made || FAIL(error, "found no layout with a way home; try another size or seed");
}
