/* The grid, the shadows and the shortest path, against slow and plain ways to the same answers. */
#include "common/base/random.h"
#include "server/games/rover/path.h"
#include "server/games/rover/sight.h"
#include "tests/rover/drive.h"

static Vec random_point(Random *random, double half) {
  double x = random_uniform(random, -half, half);
  return (Vec){x, random_uniform(random, -half, half)};
}

/* By turns even, in a line, with a stray far away, and with giants. */
static RoverTerrain random_terrain(Random *random, int shape) {
  RoverTerrain terrain = {0};
  for (int i = 0; i < 300; i++) {
    Vec centre = random_point(random, shape == 2 && i == 7 ? 1e6 : 150);
    double radius = random_uniform(random, 0, shape == 3 && i % 50 == 0 ? 80 : 4);
    rover_terrain_add(&terrain, i % 3 ? ROVER_BOULDER : ROVER_CRATER,
                      (Vec){centre.x, shape == 1 ? 0 : centre.y}, radius);
  }
  rover_terrain_index(&terrain);
  return terrain;
}

TEST_LOOP(the_grid_finds_what_a_full_scan_does, 8) {
  const RoverMargins margins = {.boulder = 0.5};
  const RoverVehicle vehicle = {.front_view = 70, .rear_view = 9};
  Random random = random_seeded((uint64_t)_i, 0);
  RoverTerrain terrain = random_terrain(&random, _i % 4);
  size_t limit = rover_sight_limit(&terrain, &vehicle);
  RoverSight sight = rover_sight_in(keep(malloc(rover_sight_size(limit))), limit);
  for (int trial = 0; trial < 500; trial++) {
    Vec from = random_point(&random, 200);
    Vec span = random_point(&random, trial % 2 ? 400 : 5);
    RoverBody body = rover_body(from, vec_degrees(span), 0);
    RoverVision vision = rover_vision(&body, &vehicle);
    sight.count = 0;
    rover_sight_add_terrain(&sight, &terrain, &vision);

    RoverHit first = {.fraction = 1};
    double room = INFINITY;
    size_t seen = 0;
    for (const RoverDisc *disc = terrain.discs; disc < terrain.discs + terrain.count; disc++) {
      double fraction =
          rover_entry_fraction(vec_sub(from, disc->centre), span, rover_disc_reach(disc, &margins));
      if (fraction < first.fraction)
        first = (RoverHit){.disc = disc, .fraction = fraction};
      room = lesser(room, vec_distance(from, disc->centre) - disc->radius - ROVER_RADIUS);
      if (rover_vision_reaches(&vision, disc->centre, disc->radius))
        ck_assert(seen < sight.count && sight.items[seen++].disc.index == disc->index);
    }
    RoverHit hit = rover_terrain_cast(&terrain, from, vec_add(from, span), &margins);
    ck_assert(first.disc ? hit.disc && hit.disc->index == first.disc->index : !hit.disc);
    ck_assert_uint_eq(seen, sight.count);
    ck_assert(rover_terrain_clearing(&terrain, 1000, from).radius_squared <
              greater(room, 0) * room);
  }

  rover_terrain_free(&terrain);
}

static bool some_ray_reaches(const RoverTerrain *terrain, Vec eye, const RoverDisc *target) {
  const RoverMargins boulders_only = {.crater = -INFINITY};
  enum { RAYS = 4000 };
  Vec offset = vec_sub(target->centre, eye);
  double half_width = to_degrees(asin(target->radius / vec_length(offset)));
  for (int i = 0; i <= RAYS; i++) {
    Vec span = vec_rotate(offset, vec_from_degrees((2.0 * i / RAYS - 1) * half_width * 0.999999));
    double entry = rover_entry_fraction(vec_scale(offset, -1), span, target->radius);
    RoverHit hit = rover_terrain_cast(terrain, eye, vec_add(eye, span), &boulders_only);
    if (!hit.disc || hit.disc->index == target->index || hit.fraction > entry)
      return true;
  }
  return false;
}

TEST_LOOP(a_thing_is_hidden_if_no_ray_reaches_it, 3) {
  const Map *map = play_map(formatted("rover:forest:%d", _i + 1));
  const RoverMap *forest = map->data;
  RoverBody body = rover_body(forest->runs->start, forest->runs->heading, 0);
  const RoverVehicle vehicle = {.front_view = 70, .rear_view = 70};
  RoverVision vision = rover_vision(&body, &vehicle);
  size_t limit = rover_sight_limit(&forest->terrain, &vehicle);
  RoverSight sight = rover_sight_in(keep(malloc(rover_sight_size(limit))), limit);
  rover_sight_add_terrain(&sight, &forest->terrain, &vision);
  rover_sight_cast_shadows(&sight, body.position);
  int hidden = 0;
  for (const RoverSighting *item = sight.items; item < sight.items + sight.count; item++) {
    ck_assert(item->hidden != some_ray_reaches(&forest->terrain, body.position, &item->disc));
    hidden += item->hidden;
  }
  ck_assert_int_ge(hidden, 5);
}

static double path_length(const char *members) {
  const RoverMap *map = drive_map("%s 'runs': [{'vehicle': {'x': 80, 'y': 0}}]", members)->data;
  int64_t work = ROVER_PATH_WORK;
  return rover_path_length(map, map->runs->start, 0, &work);
}

TEST(paths_have_their_lengths_from_school_geometry) {
  double around = 2 * sqrt(40 * 40 - 20 * 20) + 20 * M_PI / 3 - ROVER_HOME_RADIUS;
  ck_assert_double_eq_tol(path_length(""), 75, 1e-9);
  ck_assert_double_eq_tol(path_length("'craters': [{'x': 40, 'y': 0, 'r': 20}],"), around, 1e-9);
  ck_assert_double_eq_tol(path_length("'boulders': [{'x': 40, 'y': 0, 'r': 19.5}],"), around, 1e-9);
}

TEST(a_path_passes_neither_between_touching_discs_nor_beyond_the_edge) {
  const char *pair = "'%s': [{'x': 60, 'y': 50.3, 'r': 50}, {'x': 60, 'y': -50.3, 'r': 50}],";
  ck_assert_double_eq_tol(path_length(formatted(pair, "craters")), 75, 1e-9);
  ck_assert(isinf(path_length(formatted(pair, "boulders"))));
}

TEST(a_search_without_work_left_says_so) {
  const RoverMap *map = play_map("rover:spiral:1")->data;
  ck_assert(isnan(rover_path_length(map, map->runs->start, 0, &(int64_t){1000})));
}

/* Against figures that were worked out apart from this code. */
TEST_NEEDING(path_times_on_the_2008_maps, 1, SHARED) {
  const struct {
    const char *map;
    double path_ms;
  } known[] = {{"official/tr01", 22330},     {"official/tr04", 30800},
               {"official/tr07", 69500},     {"official/spiral", 52190},
               {"community/box", 20280},     {"community/wall2", 55860},
               {"community/spiral3", 48650}, {"community/small-08", 74980}};
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    const Map *map = play_map(formatted(SHARED "rover/maps/%s.wrld", known[i].map));
    ck_assert_double_eq_tol(rover_path_score(map->data) / known[i].path_ms, 1, 0.005);
  }
}
