/* A* over points that stand off from the ground's jutting corners. Whether two of them see each
 * other is tested only once their link is the best one left. */
#include "client/bots/lander/route.h"

#include "common/base/heap.h"

static const double STAND_OFF = 130;

enum { START, FINISH, WORK_LIMIT = 50000, LINKS_A_WORK_UNIT = 24, TESTS_A_WORK_UNIT = 4 };

typedef struct Waypoint {
  Vec at;
  double distance;
  int previous;
  bool reached;
} Waypoint;

typedef struct Search {
  const LanderMission *mission;
  Waypoint *waypoints;
  int count;
  Heap links; /* each index is from * count + to */
  int64_t work, tests;
} Search;

/* A point out from `corner`, at most half way to whatever lies opposite. */
static Vec stand_off(const LanderMission *mission, Vec corner, Vec outward) {
  Vec from = vec_along(corner, outward, 1e-3), to = vec_along(corner, outward, 2 * STAND_OFF);
  LanderContact contact;
  double room = lander_ground_contact(&mission->ground, from, to, &contact) ? contact.fraction : 1;
  if (to.y > mission->ceiling)
    room = lesser(room, (mission->ceiling - from.y) / (to.y - from.y));
  if (mission->physics.radius <= 0 && (to.x < mission->left || to.x > mission->right))
    room = lesser(room, (clamp(to.x, mission->left, mission->right) - from.x) / (to.x - from.x));
  return vec_along(corner, outward, room * STAND_OFF);
}

static void add_corners(Search *search, Vec from, Vec to) {
  const LanderMission *mission = search->mission;
  const Vec *points = mission->ground.points;
  double reach = mission->physics.radius > 0 ? lander_lap(&mission->physics) / 4 : INFINITY;
  LanderBox near = lander_box_around(from, to, reach);
  for (size_t i = 1; i + 1 < mission->ground.count; i++) {
    Vec in = vec_unit(vec_sub(points[i], points[i - 1]));
    Vec out = vec_unit(vec_sub(points[i + 1], points[i]));
    if (vec_cross(in, out) >= -1e-4 || points[i].x < near.low.x || points[i].x > near.high.x)
      continue;
    Vec at = stand_off(mission, points[i], vec_unit(vec_sub(in, out)));
    if (at.y < mission->ceiling)
      search->waypoints[search->count++].at = at;
  }
}

static void reach(Search *search, int index, int previous) {
  Waypoint *here = &search->waypoints[index];
  const Waypoint *before = &search->waypoints[previous];
  *here =
      (Waypoint){here->at, before->distance + vec_distance(before->at, here->at), previous, true};
  search->work += search->count / LINKS_A_WORK_UNIT;
  for (int next = 0; next < search->count; next++) {
    Vec at = search->waypoints[next].at;
    if (search->waypoints[next].reached)
      continue;
    /* Overrating the rest a little spares most of the search on finely divided ground. */
    double rest = 1.3 * vec_distance(at, search->waypoints[FINISH].at);
    heap_push(&search->links, here->distance + vec_distance(here->at, at) + rest,
              (uint32_t)index * search->count + next);
  }
}

static bool is_clear(Search *search, Vec from, Vec to) {
  LanderContact contact;
  search->work += ++search->tests % TESTS_A_WORK_UNIT == 0;
  return !lander_ground_contact(&search->mission->ground, from, to, &contact);
}

static bool trace_back(const Search *search, Vec to, Route *route) {
  route->count = 2;
  for (int i = FINISH; i != START; i = search->waypoints[i].previous)
    route->count++;
  if (route->count > ROUTE_LIMIT)
    return false;
  route->points[route->count - 1] = to;
  for (int i = FINISH, place = route->count - 2; place >= 0; i = search->waypoints[i].previous)
    route->points[place--] = search->waypoints[i].at;
  return true;
}

bool lander_route_find(const LanderMission *mission, Vec from, Vec to, Route *route,
                       int64_t *work_left) {
  Search search = {mission, NEW(Waypoint, mission->ground.count + 2), .count = 2};
  Waypoint *waypoints = search.waypoints;
  waypoints[START].at = from;
  waypoints[FINISH].at = stand_off(mission, to, (Vec){0, 1});
  waypoints[FINISH].at.y =
      lesser(waypoints[FINISH].at.y, greater(from.y, to.y + 0.1 * fabs(to.x - from.x)));
  add_corners(&search, from, to);
  reach(&search, START, START);
  while (search.links.count && !waypoints[FINISH].reached && search.work < WORK_LIMIT) {
    uint32_t link = heap_pop(&search.links).index;
    int previous = (int)(link / search.count), next = (int)(link % search.count);
    if (!waypoints[next].reached && is_clear(&search, waypoints[previous].at, waypoints[next].at))
      reach(&search, next, previous);
  }
  *work_left -= search.work + search.count;
  bool found = waypoints[FINISH].reached && trace_back(&search, to, route);
  free(waypoints);
  free(search.links.entries);
  return found;
}
