#include "client/bots/rover/champion/ground.h"

#include "common/base/alloc.h"
#include "common/games/rover/vision.h"

static const double CELL = 3;
static const double LEAST_STRIDE = 3, MOST_STRIDE = 40;
enum { MOST_SIDE = 512, DISC_LIMIT = 1 << 22 };
/* Cells behind boulders are tested afresh with every `T`, so a wide view is taken as unhidden. */
enum { MOST_HIDING_TESTS = 100000 };

void ground_init(Ground *ground, Vec size, double max_speed) {
  *ground = (Ground){.grid = grid_over(greater(size.x, size.y), CELL, MOST_SIDE),
                     .limit = {size.x / 2 - ROVER_RADIUS, size.y / 2 - ROVER_RADIUS},
                     .disc_count = 1};
  ground->stride = greater(clamp(max_speed * ROVER_TELEMETRY_MS / 1000, LEAST_STRIDE, MOST_STRIDE),
                           ground->grid.cell / 2);
  ground->first_disc = NEW(uint32_t, grid_count(&ground->grid));
  ground->detours = NEW(float, grid_count(&ground->grid));
  ground->seen = NEW(bool, grid_count(&ground->grid));
}

void ground_free(Ground *ground) {
  free(ground->first_disc);
  free(ground->discs);
  free(ground->seen);
  free(ground->detours);
}

double ground_contact_radius(const Ground *ground, const RoverObstacle *obstacle) {
  if (obstacle->crater)
    return obstacle->radius;
  return ground->slim_boulders ? hypot(obstacle->radius, ROVER_RADIUS)
                               : obstacle->radius + ROVER_RADIUS;
}

static void file_obstacle(Ground *ground, const RoverObstacle *obstacle) {
  const Grid *grid = &ground->grid;
  double radius = ground_contact_radius(ground, obstacle);
  double reach = radius + ground->stride / 2 + GROUND_CLEARANCE_LIMIT;
  GridBox box = grid_around(grid, obstacle->centre, reach);
  for (int row = box.bottom; row <= box.top && ground->disc_count < DISC_LIMIT; row++) {
    for (int column = box.left; column <= box.right; column++) {
      Vec offset = vec_sub(grid_centre(grid, column, row), obstacle->centre);
      Vec gap = {greater(fabs(offset.x) - grid->cell / 2, 0),
                 greater(fabs(offset.y) - grid->cell / 2, 0)};
      if (vec_dot(gap, gap) > reach * reach)
        continue;
      uint32_t *first = &ground->first_disc[row * grid->side + column];
      RESERVE(ground->discs, ground->disc_capacity, ground->disc_count + 1);
      ground->discs[ground->disc_count] =
          (Disc){(float)obstacle->centre.x, (float)obstacle->centre.y, (float)radius,
                 obstacle->crater, *first};
      *first = (uint32_t)ground->disc_count++;
    }
  }
}

void ground_file(Ground *ground, const RoverObstacles *obstacles, bool slim_boulders) {
  if (slim_boulders != ground->slim_boulders) {
    memset(ground->first_disc, 0, grid_count(&ground->grid) * sizeof *ground->first_disc);
    ground->slim_boulders = slim_boulders;
    ground->disc_count = 1;
    ground->filed = 0;
  }
  while (ground->filed < obstacles->count)
    file_obstacle(ground, &obstacles->items[ground->filed++]);
}

static bool is_hidden(const RoverMessage *telemetry, Vec point) {
  for (size_t i = 0; i < telemetry->object_count; i++) {
    const RoverObject *object = &telemetry->objects[i];
    if (object->kind != ROVER_BOULDER)
      continue;
    double inside = object->radius * object->radius;
    Vec nearest = segment_nearest(telemetry->body.position, point, object->centre);
    if (vec_distance_squared(nearest, object->centre) < inside &&
        vec_distance_squared(point, object->centre) > inside)
      return true;
  }
  return false;
}

void ground_look(Ground *ground, const RoverMessage *telemetry, bool boulders_hide) {
  const Grid *grid = &ground->grid;
  RoverVision vision = rover_vision(&telemetry->body, &telemetry->init.vehicle);
  GridBox box = grid_around(grid, vision.centre, vision.half_axes.x);
  size_t hiding_tests = 0;
  for (int row = box.bottom; row <= box.top; row++) {
    for (int column = box.left; column <= box.right; column++) {
      bool *seen = &ground->seen[row * grid->side + column];
      Vec centre = grid_centre(grid, column, row);
      if (*seen || !rover_vision_reaches(&vision, centre, 0))
        continue;
      hiding_tests += telemetry->object_count;
      *seen = !boulders_hide || hiding_tests > MOST_HIDING_TESTS || !is_hidden(telemetry, centre);
      ground->seen_area += *seen * grid->cell * grid->cell;
    }
  }
}

static double edge_clearance(const Ground *ground, Vec point) {
  return lesser(ground->limit.x - fabs(point.x), ground->limit.y - fabs(point.y));
}

double ground_clearance(const Ground *ground, Vec from, Vec to) {
  double least = lesser(GROUND_CLEARANCE_LIMIT,
                        lesser(edge_clearance(ground, from), edge_clearance(ground, to)));
  Vec span = vec_sub(to, from);
  int pieces = 1 + (int)lesser(vec_length(span) / ground->stride, MOST_SIDE);
  for (int piece = 0; piece < pieces; piece++) {
    int cell = grid_index(&ground->grid, vec_along(from, span, (piece + 0.5) / pieces));
    for (uint32_t i = ground->first_disc[cell]; i; i = ground->discs[i].next) {
      const Disc *disc = &ground->discs[i];
      Vec centre = {disc->x, disc->y};
      least = lesser(least, vec_distance(segment_nearest(from, to, centre), centre) - disc->radius);
    }
  }
  return least;
}
