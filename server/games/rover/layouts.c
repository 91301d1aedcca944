#include "server/games/rover/layouts.h"

#include "common/base/alloc.h"

#define HOME_ROOM 5.0   /* free ground round home's rim */
#define LEAST_RING 18.0 /* the radius of a ring round home */

static double between(const RoverDraft *draft, double low, double high) {
  return random_uniform(draft->random, low, high);
}

static double to_millimetre(double metres) {
  return round(metres * 1000) / 1000;
}

static void add(RoverDraft *draft, RoverObjectKind kind, Vec centre, double radius) {
  rover_terrain_add(&draft->map->terrain, kind,
                    (Vec){to_millimetre(centre.x), to_millimetre(centre.y)}, to_millimetre(radius));
}

Vec rover_draft_point(const RoverDraft *draft) {
  double half = draft->map->size / 2;
  double x = to_millimetre(between(draft, -half, half));
  return (Vec){x, to_millimetre(between(draft, -half, half))};
}

bool rover_draft_has_room(const RoverDraft *draft, Vec centre, double radius, double gap) {
  const RoverTerrain *terrain = &draft->map->terrain;
  for (size_t i = 0; i < terrain->count; i++) {
    double least = terrain->discs[i].radius + radius + gap;
    if (vec_distance_squared(centre, terrain->discs[i].centre) < least * least)
      return false;
  }
  return greater(fabs(centre.x), fabs(centre.y)) + radius + gap <= draft->map->size / 2;
}

static bool touches_map(const RoverMap *map, Vec centre, double radius) {
  return greater(fabs(centre.x), fabs(centre.y)) < map->size / 2 + radius;
}

static bool crowds_an_end(const RoverMap *map, Vec centre, double radius) {
  for (size_t i = 0; i < map->run_count; i++)
    if (vec_distance(centre, map->runs[i].start) < radius + ROVER_START_ROOM)
      return true;
  return vec_length(centre) < radius + ROVER_HOME_RADIUS + HOME_ROOM;
}

void rover_scatter(RoverDraft *draft, const RoverScatter *scatter) {
  double area = draft->map->size * draft->map->size;
  int throws = (int)(area / scatter->area_per_throw * between(draft, 0.75, 1.25));
  double gap = between(draft, scatter->least_gap, scatter->most_gap);
  for (int i = 0; i < throws; i++) {
    /* Large ones first, while there is still room for them; small ones are the commoner. */
    double smallness = 1 - (i + between(draft, 0, 1)) / throws;
    double radius = scatter->least_radius +
                    (scatter->most_radius - scatter->least_radius) * trig_pow(smallness, 3);
    Vec centre = rover_draft_point(draft);
    bool crater = between(draft, 0, 1) < scatter->crater_share;
    if (!crowds_an_end(draft->map, centre, radius) &&
        rover_draft_has_room(draft, centre, radius, gap))
      add(draft, crater ? ROVER_CRATER : ROVER_BOULDER, centre, radius);
  }
}

/* `slant` is the angle between the lattice's two axes. It is turned and shifted at random. */
static void fill_lattice(RoverDraft *draft, const RoverScatter *scatter, double slant) {
  double radius = to_millimetre(between(draft, scatter->least_radius, scatter->most_radius));
  double pitch = 2 * radius + between(draft, scatter->least_gap, scatter->most_gap);
  double angle = between(draft, 0, 360);
  Vec across = vec_scale(vec_from_degrees(angle), pitch);
  Vec up = vec_scale(vec_from_degrees(angle + slant), pitch);
  Vec origin = vec_scale(across, between(draft, 0, 1));
  origin = vec_along(origin, up, between(draft, 0, 1));
  int reach = (int)(draft->map->size / pitch) + 2;
  for (int row = -reach; row <= reach; row++) {
    for (int column = -reach; column <= reach; column++) {
      Vec centre = vec_along(vec_along(origin, up, row), across, column);
      if (touches_map(draft->map, centre, radius) && !crowds_an_end(draft->map, centre, radius))
        add(draft, ROVER_CRATER, centre, radius);
    }
  }
}

void rover_fill_squares(RoverDraft *draft, const RoverScatter *scatter) {
  fill_lattice(draft, scatter, 90);
}

void rover_fill_hexagons(RoverDraft *draft, const RoverScatter *scatter) {
  fill_lattice(draft, scatter, 60);
}

/* What a wall is made of: overlapping discs of about one size. */
typedef struct Material {
  RoverObjectKind kind;
  double radius;
} Material;

static Material choose_material(const RoverDraft *draft) {
  RoverObjectKind kind = between(draft, 0, 1) < 0.5 ? ROVER_CRATER : ROVER_BOULDER;
  return (Material){kind, between(draft, 2.2, 3.4)};
}

static double spacing(Material material) {
  return 1.5 * material.radius;
}

static void lay_stone(RoverDraft *draft, Material material, Vec centre) {
  if (touches_map(draft->map, centre, material.radius))
    add(draft, material.kind, centre, material.radius * between(draft, 0.9, 1.15));
}

static void lay_line(RoverDraft *draft, Material material, Vec from, Vec to) {
  int gaps = (int)(vec_distance(from, to) / spacing(material)) + 1;
  for (int i = 0; i <= gaps; i++)
    lay_stone(draft, material, vec_along(from, vec_sub(to, from), (double)i / gaps));
}

/* A circle of that radius, but for an opening of `width` metres towards `facing`. */
static void lay_ring(RoverDraft *draft, Material material, Vec centre, double radius, double facing,
                     double width) {
  double opening = to_degrees((width + 2 * material.radius) / radius);
  int gaps = (int)(to_radians(360 - opening) * radius / spacing(material)) + 1;
  for (int i = 0; i <= gaps; i++) {
    double angle = facing + opening / 2 + (360 - opening) * i / gaps;
    lay_stone(draft, material, vec_along(centre, vec_from_degrees(angle), radius));
  }
}

void rover_lay_spiral(RoverDraft *draft) {
  Material material = choose_material(draft);
  double least = between(draft, 16, 24);
  double most = 0.36 * draft->map->size;
  double pitch = (most - least) / between(draft, 1.4, 2.1);
  double sense = between(draft, 0, 1) < 0.5 ? 1 : -1;
  double angle = between(draft, 0, 360);
  double radius = least;
  while (radius < most) {
    lay_stone(draft, material, vec_scale(vec_from_degrees(angle), radius));
    double step = to_degrees(spacing(material) / radius);
    angle += sense * step;
    radius += pitch * step / 360;
  }
  draft->inner = most + ROVER_START_ROOM;
}

static int region_of(const int *parents, int cell) {
  while (parents[cell] != cell)
    cell = parents[cell];
  return cell;
}

/* Kruskal's method: walls fall in random order wherever they part two regions. A few more fall
 * too, so that there is a choice of ways. */
void rover_lay_maze(RoverDraft *draft) {
  const double loop_share = 0.07;
  Material material = choose_material(draft);
  int side = (int)(draft->map->size / between(draft, 34, 48)) | 1; /* odd: home is mid-cell */
  double width = draft->map->size / side;
  int cells = side * side;
  int wall_count = 2 * cells; /* east or north of each cell */
  int *parents = NEW(int, cells);
  int *walls = NEW(int, wall_count);
  for (int i = 0; i < wall_count; i++) {
    parents[i / 2] = i / 2;
    walls[i] = i;
  }
  random_shuffle(draft->random, walls, wall_count, sizeof *walls);
  for (int i = 0; i < wall_count; i++) {
    int cell = walls[i] / 2;
    bool east = walls[i] % 2;
    int column = cell % side;
    int row = cell / side;
    if ((east ? column : row) == side - 1)
      continue;
    int region = region_of(parents, cell);
    int other = region_of(parents, cell + (east ? 1 : side));
    parents[region] = other;
    if (region != other || between(draft, 0, 1) < loop_share)
      continue;
    Vec corner = vec_scale((Vec){column + 1 - side / 2.0, row + 1 - side / 2.0}, width);
    lay_line(draft, material, corner, vec_add(corner, east ? (Vec){0, -width} : (Vec){-width, 0}));
  }
  free(parents);
  free(walls);
}

/* A wall right across the map, with one opening. */
static void lay_barrier(RoverDraft *draft, Vec outward, double distance) {
  Material material = choose_material(draft);
  Vec along = {-outward.y, outward.x};
  Vec gate = vec_along(vec_scale(outward, distance), along,
                       between(draft, -0.25, 0.25) * draft->map->size);
  double half_gate = between(draft, 4, 8) + material.radius;
  for (int side = -1; side <= 1; side += 2)
    lay_line(draft, material, vec_along(gate, along, side * half_gate),
             vec_along(gate, along, side * draft->map->size));
}

/* Cups that open away from home, to catch whoever drives straight at it. */
static void lay_cups(RoverDraft *draft, double distance) {
  Material material = choose_material(draft);
  int count = random_between(draft->random, 3, 5);
  double first = between(draft, 0, 360);
  for (int i = 0; i < count; i++) {
    double facing = first + 360.0 * i / count + between(draft, -8, 8);
    double radius = distance * between(draft, 0.22, 0.34);
    lay_ring(draft, material, vec_scale(vec_from_degrees(facing), distance), radius, facing,
             2 * radius);
  }
}

static void lay_enclosure(RoverDraft *draft, double radius) {
  Material material = choose_material(draft);
  double facing = between(draft, 0, 360);
  lay_ring(draft, material, (Vec){0, 0}, radius, facing, between(draft, 8, 16));
}

void rover_lay_dead_ends(RoverDraft *draft) {
  double size = draft->map->size;
  lay_enclosure(draft, greater(size * between(draft, 0.07, 0.11), LEAST_RING));
  int outer = random_between(draft->random, 0, 2);
  double distance = size * between(draft, 0.24, 0.28);
  if (outer == 0) {
    lay_enclosure(draft, distance);
  } else if (outer == 1) {
    lay_cups(draft, distance);
  } else {
    Vec outward = vec_from_degrees(between(draft, 0, 360));
    lay_barrier(draft, outward, 0.75 * distance);
    lay_barrier(draft, vec_scale(outward, -1), 0.75 * distance);
  }
}

void rover_lay_rings(RoverDraft *draft) {
  int count = random_between(draft->random, 2, 3);
  double outermost = draft->map->size * between(draft, 0.28, 0.34);
  for (int i = 1; i <= count; i++)
    lay_enclosure(draft, greater(outermost * i / count, LEAST_RING));
}
