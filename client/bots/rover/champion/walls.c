#include "client/bots/rover/champion/walls.h"

static const double SHORTEST_WALL = 25, LONGEST_WALL = 250;
/* A wall's direction is read from this much of its end, in metres and in radii of its last disc. */
static const double DIRECTION_METRES = 12, DIRECTION_RADII = 4;
static const double LEAST_ALIGNMENT = 0.9, MOST_CURVATURE = 0.08;
/* In its own lengths: how far a wall is as likely as not to go on, and how far it is followed. */
static const double EVEN_ODDS_LENGTHS = 2, MOST_EXTENSION = 1.5;
/* Crossing where a wall surely goes on counts as a detour of this many of its lengths. */
static const double DETOUR_LENGTHS = 1.5;
static const double SPREAD = 0.08; /* metres to each side, for each metre onward */
enum { MOST_COMPARISONS = 4000000 };

/* Where a wall ends, as far as is known. */
typedef struct WallEnd {
  Vec place, way;
  double curvature, thickness, length;
} WallEnd;

/* False unless the discs near this one lie along one arc that ends with it. */
static bool find_end(const RoverObstacles *obstacles, BlindRisk *risk, size_t index, WallEnd *end) {
  const RoverObstacle *last = &obstacles->items[index];
  const Cluster *wall = blind_risk_cluster(risk, index);
  double reach = DIRECTION_METRES + DIRECTION_RADII * last->radius;
  Vec ways[2] = {0}; /* sums over the nearer and the farther half */
  double distances[2] = {0};
  double counts[2] = {0};
  for (size_t i = 0; i < obstacles->count; i++) {
    Vec offset = vec_sub(last->centre, obstacles->items[i].centre);
    if (i == index || vec_dot(offset, offset) > reach * reach ||
        blind_risk_cluster(risk, i) != wall)
      continue;
    if (vec_dot(offset, ways[0]) < 0)
      return false;
    int half = vec_length(offset) > reach / 2;
    ways[half] = vec_add(ways[half], vec_unit(offset));
    distances[half] += vec_length(offset);
    counts[half]++;
  }
  if (!counts[0] || !counts[1] ||
      vec_length(vec_add(ways[0], ways[1])) < LEAST_ALIGNMENT * (counts[0] + counts[1]))
    return false;
  /* A chord of an arc leaves its tangent by half the curvature times its length. */
  double nearer = distances[0] / counts[0];
  double curvature =
      2 * vec_cross(vec_unit(ways[1]), vec_unit(ways[0])) / (distances[1] / counts[1] - nearer);
  if (!(fabs(curvature) < MOST_CURVATURE))
    return false;
  *end =
      (WallEnd){last->centre,
                vec_rotate(vec_unit(ways[0]), vec_from_degrees(to_degrees(curvature * nearer / 2))),
                curvature, last->radius, lesser(vec_distance(wall->low, wall->high), LONGEST_WALL)};
  return true;
}

static void raise_detours(Ground *ground, Vec centre, double radius, double detour) {
  const Grid *grid = &ground->grid;
  GridBox box = grid_around(grid, centre, radius);
  for (int row = box.bottom; row <= box.top; row++) {
    for (int column = box.left; column <= box.right; column++) {
      int cell = row * grid->side + column;
      if (!ground->seen[cell] && vec_distance(grid_centre(grid, column, row), centre) < radius)
        ground->detours[cell] = (float)greater(ground->detours[cell], detour);
    }
  }
}

/* Follows the arc until it comes to ground that has been seen. */
static bool extend(Ground *ground, WallEnd end) {
  double step = ground->grid.cell;
  Vec turn = vec_from_degrees(to_degrees(end.curvature * step / 2));
  /* The view reaches a little past the last disc that it shows. */
  double overlap = 2 * end.thickness + step;
  bool raised = false;
  for (int i = 1; i * step < MOST_EXTENSION * end.length; i++) {
    double onward = i * step;
    end.way = vec_rotate(end.way, turn);
    end.place = vec_along(end.place, end.way, step);
    end.way = vec_rotate(end.way, turn);
    bool seen = ground->seen[grid_index(&ground->grid, end.place)];
    if (seen && onward > overlap)
      break;
    double chance = end.length / (end.length + onward / EVEN_ODDS_LENGTHS);
    double half_width = greater(end.thickness, step) + SPREAD * onward;
    raise_detours(ground, end.place, half_width,
                  chance * DETOUR_LENGTHS * end.length / (2 * half_width));
    raised |= !seen;
  }
  return raised;
}

bool walls_extend(Ground *ground, const RoverObstacles *obstacles, BlindRisk *risk) {
  bool raised = false;
  size_t comparisons = 0;
  for (size_t i = 0; i < obstacles->count && comparisons < MOST_COMPARISONS; i++) {
    const Cluster *cluster = blind_risk_cluster(risk, i);
    WallEnd end;
    if (vec_distance(cluster->low, cluster->high) < SHORTEST_WALL)
      continue;
    comparisons += obstacles->count;
    raised |= find_end(obstacles, risk, i, &end) && extend(ground, end);
  }
  return raised;
}
