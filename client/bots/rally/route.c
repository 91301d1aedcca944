/* Dijkstra's algorithm on the corners of a polygon round each obstacle. */
#include "client/bots/rally/route.h"

#include "common/base/alloc.h"

enum { SIDES = 8, CORNER_LIMIT = RALLY_BEACON_LIMIT + SIDES * RALLY_OBSTACLE_LIMIT };
static const double CORNER_ROOM = 0.6;
/* A cell is too coarse to steer by a corner that is nearer than this. */
static const double LEAST_WAYPOINT_DISTANCE = 7;
/* The way from inside an obstacle, or from a beacon that is walled in, is taken as straight. */
static const double NO_WAY = 1e30;

typedef struct Corner {
  Vec position;
  double distances[RALLY_BEACON_LIMIT];
  int next[RALLY_BEACON_LIMIT];
} Corner;

/* The first corners are the beacons. */
typedef struct Graph {
  const RallyCourse *course;
  Corner corners[CORNER_LIMIT];
  int count;
} Graph;

/* What is known of the lines from one point to the corners. */
typedef struct View {
  Vec from;
  double lengths[CORNER_LIMIT];
  int8_t clear[CORNER_LIMIT]; /* 1, -1, or 0 if not yet tried */
} View;

/* A line may lead out of an obstacle that it starts in. */
static bool is_clear(const RallyCourse *course, Vec from, Vec to) {
  Vec span = vec_sub(to, from);
  double squared = vec_dot(span, span);
  for (int i = 0; i < course->obstacle_count; i++) {
    Vec offset = vec_sub(course->obstacles[i].centre, from);
    double reach = rally_obstacle_reach(course, &course->obstacles[i]);
    double towards = vec_dot(span, offset);
    double stop = lesser(towards, squared);
    if (towards > 0 &&
        (vec_dot(offset, offset) - reach * reach) * squared < stop * (2 * towards - stop))
      return false;
  }
  return true;
}

static void add_corners(Graph *graph, const RoverObject *obstacle) {
  const RallyCourse *course = graph->course;
  double radius = (rally_obstacle_reach(course, obstacle) + CORNER_ROOM) / trig_cos(M_PI / SIDES);
  for (int side = 0; side < SIDES; side++) {
    Vec position = vec_along(obstacle->centre, vec_from_degrees(360.0 * side / SIDES), radius);
    bool free =
        greater(fabs(position.x), fabs(position.y)) < course->size / 2 - course->rover_radius;
    for (int i = 0; i < course->obstacle_count; i++)
      free &= vec_distance(position, course->obstacles[i].centre) >
              rally_obstacle_reach(course, &course->obstacles[i]);
    if (free)
      graph->corners[graph->count++].position = position;
  }
}

static void spread_from(Graph *graph, int beacon) {
  bool settled[CORNER_LIMIT] = {0};
  for (int i = 0; i < graph->count; i++) {
    graph->corners[i].distances[beacon] = i == beacon ? 0 : NO_WAY;
    graph->corners[i].next[beacon] = beacon;
  }
  for (int nearest = beacon; nearest >= 0;) {
    const Corner *from = &graph->corners[nearest];
    int via = nearest;
    settled[via] = true;
    nearest = -1;
    double least = NO_WAY;
    for (int i = 0; i < graph->count; i++) {
      Corner *to = &graph->corners[i];
      if (settled[i])
        continue;
      double distance = from->distances[beacon] + vec_distance(from->position, to->position);
      if (distance < to->distances[beacon] &&
          is_clear(graph->course, to->position, from->position)) {
        to->distances[beacon] = distance;
        to->next[beacon] = via;
      }
      if (to->distances[beacon] < least) {
        least = to->distances[beacon];
        nearest = i;
      }
    }
  }
}

static void look_from(View *view, const Graph *graph, Vec from) {
  view->from = from;
  memset(view->clear, 0, (size_t)graph->count);
  for (int i = 0; i < graph->count; i++)
    view->lengths[i] = vec_distance(from, graph->corners[i].position);
}

static bool sees(View *view, const Graph *graph, int corner) {
  if (!view->clear[corner])
    view->clear[corner] =
        is_clear(graph->course, view->from, graph->corners[corner].position) ? 1 : -1;
  return view->clear[corner] > 0;
}

static int corner_to_head_for(View *view, const Graph *graph, int beacon) {
  if (sees(view, graph, beacon))
    return beacon;
  int best = beacon;
  double least = NO_WAY;
  for (int i = 0; i < graph->count; i++) {
    double distance = view->lengths[i] + graph->corners[i].distances[beacon];
    if (distance < least && sees(view, graph, i)) {
      least = distance;
      best = i;
    }
  }
  while (best != beacon && view->lengths[best] < LEAST_WAYPOINT_DISTANCE)
    best = graph->corners[best].next[beacon];
  return best;
}

static int32_t packed(Vec offset, double unit) {
  int32_t x = (int32_t)clamp(round(offset.x / unit), -INT16_MAX, INT16_MAX);
  int32_t y = (int32_t)clamp(round(offset.y / unit), -INT16_MAX, INT16_MAX);
  return x * 0x10000 + (y & 0xffff);
}

static void fill_cells(Routes *routes, const Graph *graph, View *view) {
  const RallyCourse *course = graph->course;
  double size = greater(course->size, 1);
  routes->cells_per_metre = (float)(ROUTE_SIDE / size);
  routes->waypoint_unit = (float)(size / INT16_MAX);
  for (int row = 0, cell = 0; row < ROUTE_SIDE; row++) {
    for (int column = 0; column < ROUTE_SIDE; column++, cell++) {
      look_from(view, graph,
                vec_scale((Vec){column + 0.5 - ROUTE_SIDE / 2.0, row + 0.5 - ROUTE_SIDE / 2.0},
                          size / ROUTE_SIDE));
      for (int beacon = 0; beacon < course->beacon_count; beacon++) {
        const Corner *corner = &graph->corners[corner_to_head_for(view, graph, beacon)];
        routes->waypoints[beacon * ROUTE_CELLS + cell] =
            packed(vec_sub(corner->position, course->beacons[beacon]), routes->waypoint_unit);
        routes->onward[beacon * ROUTE_CELLS + cell] =
            (int32_t)lesser(corner->distances[beacon] / routes->waypoint_unit, INT32_MAX);
      }
    }
  }
}

void routes_make(Routes *routes, const RallyCourse *course) {
  Graph *graph = NEW(Graph, 1);
  View view = {0};
  graph->course = course;
  for (int i = 0; i < course->beacon_count; i++)
    graph->corners[graph->count++].position = course->beacons[i];
  for (int i = 0; i < course->obstacle_count; i++)
    add_corners(graph, &course->obstacles[i]);
  for (int beacon = 0; beacon < course->beacon_count; beacon++) {
    spread_from(graph, beacon);
    int before = rally_beacon_before(course, beacon);
    look_from(&view, graph, course->beacons[before]);
    int first = corner_to_head_for(&view, graph, beacon);
    routes->legs[beacon] = view.lengths[first] + graph->corners[first].distances[beacon];
    routes->exits[before] = vec_unit(vec_sub(graph->corners[first].position, view.from));
  }
  fill_cells(routes, graph, &view);
  free(graph);
}
