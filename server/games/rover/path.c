/* A* over the lines that touch two discs. A way goes along such a line, round a disc's rim, and
 * off along the next. Searches are repeated with a growing bound on the length, because a tight
 * bound leaves out nearly every disc. */
#include "server/games/rover/path.h"

#include "common/base/heap.h"
#include "common/games/rover/score.h"

#define GRAZE 1e-6 /* a line may cut this deep into a disc */
#define FULL_TURN (2 * M_PI)
#define NONE UINT32_MAX

/* In units of looking at one disc. An arrival is dear because it also takes memory. */
enum { LINE_WORK = 4, ARRIVAL_WORK = 200 };

/* Reaching a rim, to go on round it. The start is a rim of radius 0. */
typedef struct Arrival {
  Vec centre;
  double radius; /* negative for going round clockwise */
  Vec heading;
  double length;
  double free_turn;    /* radians of rim before something blocks it; set once it is settled */
  double least_cosine; /* of such a turn: in a wall this rules out most lines cheaply */
  uint32_t disc;       /* NONE for the start and for the goal */
  uint32_t previous;   /* the arrival settled before it on the same rim and side */
} Arrival;

typedef struct Search {
  const RoverPathQuery *query;
  RoverMargins margins, grazing;
  double bound;
  bool bound_mattered;
  int64_t *work;
  uint32_t *candidates; /* the discs that a way within the bound could touch */
  size_t candidate_count;
  uint32_t *last_settled; /* for each disc and side */
  Arrival *arrivals;
  size_t arrival_count, arrival_capacity;
  Heap queue;
  const RoverDisc *last_blocker; /* the likeliest to block the next line too */
} Search;

static Vec rim_point(Vec centre, double radius, Vec heading) {
  return vec_along(centre, (Vec){heading.y, -heading.x}, radius);
}

static double way_left(const RoverPathQuery *query, Vec point) {
  return greater(vec_distance(point, query->goal) - query->goal_radius, 0);
}

static double positive_angle(double angle) {
  angle -= FULL_TURN * floor(angle / FULL_TURN);
  return angle > FULL_TURN - 1e-9 ? 0 : angle;
}

/* The angle by which one goes round the rim until facing `heading`. */
static double turn_to(const Arrival *from, Vec heading) {
  if (from->radius == 0)
    return 0;
  double angle = trig_atan2(vec_cross(from->heading, heading), vec_dot(from->heading, heading));
  return positive_angle(from->radius > 0 ? angle : -angle);
}

/* The turn until the rim enters a blocked arc, which lies about `outward` and whose half-angle
 * has that cosine. */
static double turn_until(const Arrival *at, Vec outward, double cosine) {
  if (!(fabs(cosine) < 1))
    return FULL_TURN;
  Vec heading = vec_scale((Vec){-outward.y, outward.x}, at->radius);
  return turn_to(at, heading) - trig_acos(cosine);
}

static double find_free_turn(const Search *search, const Arrival *at) {
  static const Vec edges[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  double radius = fabs(at->radius);
  double turn = FULL_TURN;
  for (size_t i = 0; i < COUNT_OF(edges); i++) {
    double gap =
        search->query->map_size / 2 - search->margins.boulder - vec_dot(at->centre, edges[i]);
    turn = lesser(turn, turn_until(at, edges[i], gap / radius));
  }
  RoverNearby near = rover_nearby(search->query->terrain, at->centre, at->centre,
                                  radius + search->margins.boulder);
  while (rover_nearby_next(&near)) {
    Vec offset = vec_sub(near.disc->centre, at->centre);
    double reach = rover_disc_reach(near.disc, &search->grazing);
    double distance = vec_length(offset);
    double cosine =
        (radius * radius + distance * distance - reach * reach) / (2 * radius * distance);
    turn = lesser(turn, turn_until(at, offset, cosine));
    *search->work -= LINE_WORK;
  }
  return turn;
}

static void enqueue(Search *search, Arrival arrival, double estimate) {
  *search->work -= ARRIVAL_WORK;
  RESERVE(search->arrivals, search->arrival_capacity, search->arrival_count + 1);
  search->arrivals[search->arrival_count] = arrival;
  heap_push(&search->queue, estimate, (uint32_t)search->arrival_count++);
}

static bool is_free(Search *search, Vec start, Vec end) {
  const RoverDisc *disc = search->last_blocker;
  if (disc && rover_entry_fraction(vec_sub(start, disc->centre), vec_sub(end, start),
                                   rover_disc_reach(disc, &search->grazing)) < 1)
    return false;
  if (greater(fabs(end.x), fabs(end.y)) > search->query->map_size / 2 - search->margins.boulder)
    return false;
  RoverHit hit = rover_terrain_cast(search->query->terrain, start, end, &search->grazing);
  *search->work -= hit.work;
  search->last_blocker = hit.disc;
  return !hit.disc;
}

/* Tries the line from one rim to another; for `disc` NONE, the line towards the middle of the goal.
 */
static void try_line(Search *search, const Arrival *from, uint32_t disc, Vec centre,
                     double radius) {
  *search->work -= LINE_WORK;
  Vec offset = vec_sub(centre, from->centre);
  double sideways = radius - from->radius;
  double squared = vec_dot(offset, offset);
  if (squared <= sideways * sideways)
    return;
  double line = sqrt(squared - sideways * sideways);
  Vec heading = vec_scale(vec_rotate(offset, (Vec){line, -sideways}), 1 / squared);
  if (vec_dot(heading, from->heading) < from->least_cosine)
    return;
  if (disc == NONE)
    line = greater(line - search->query->goal_radius, 0);
  Vec start = rim_point(from->centre, from->radius, heading);
  Vec end = vec_along(start, heading, line);
  if (from->length + line + way_left(search->query, end) > search->bound) {
    search->bound_mattered = true;
    return;
  }
  double turn = turn_to(from, heading);
  if (turn > from->free_turn || !is_free(search, start, end))
    return;
  double length = from->length + turn * fabs(from->radius) + line;
  enqueue(search, (Arrival){centre, radius, heading, length, .disc = disc},
          length + way_left(search->query, end));
}

static void expand(Search *search, Arrival from) {
  from.least_cosine = trig_cos(lesser(from.free_turn, M_PI)) - GRAZE;
  try_line(search, &from, NONE, search->query->goal, 0);
  for (size_t i = 0; 0 < *search->work && i < search->candidate_count; i++) {
    const RoverDisc *disc = &search->query->terrain->discs[search->candidates[i]];
    double reach = rover_disc_reach(disc, &search->margins);
    try_line(search, &from, disc->index, disc->centre, reach);
    try_line(search, &from, disc->index, disc->centre, -reach);
  }
}

/* False if an earlier arrival on the same rim gets here as soon. Otherwise this one need only go
 * round as far as the next such arrival, which it cannot beat. */
static bool settle(Search *search, uint32_t index) {
  Arrival *arrival = &search->arrivals[index];
  uint32_t *last = &search->last_settled[2 * arrival->disc + (arrival->radius > 0)];
  double useful_turn = FULL_TURN;
  for (uint32_t i = *last; i != NONE; i = search->arrivals[i].previous) {
    const Arrival *earlier = &search->arrivals[i];
    *search->work -= LINE_WORK;
    double turn = turn_to(earlier, arrival->heading);
    if (turn <= earlier->free_turn &&
        earlier->length + turn * fabs(earlier->radius) <= arrival->length + GRAZE)
      return false;
    useful_turn = lesser(useful_turn, FULL_TURN - turn);
  }
  arrival->free_turn = lesser(find_free_turn(search, arrival), useful_turn);
  arrival->previous = *last;
  *last = index;
  return true;
}

static void choose_candidates(Search *search, Vec start) {
  const RoverTerrain *terrain = search->query->terrain;
  search->candidate_count = 0;
  for (uint32_t i = 0; i < terrain->count; i++) {
    const RoverDisc *disc = &terrain->discs[i];
    double reach = rover_disc_reach(disc, &search->margins);
    search->last_settled[2 * i] = search->last_settled[2 * i + 1] = NONE;
    if (reach <= 0)
      continue;
    if (vec_distance(start, disc->centre) + way_left(search->query, disc->centre) - 2 * reach <=
        search->bound)
      search->candidates[search->candidate_count++] = i;
    else
      search->bound_mattered = true;
  }
  *search->work -= (int64_t)terrain->count;
}

static double search_within_bound(Search *search, Vec start) {
  search->arrival_count = search->queue.count = 0;
  search->bound_mattered = false;
  choose_candidates(search, start);
  expand(search, (Arrival){.centre = start, .free_turn = FULL_TURN, .disc = NONE});
  while (search->queue.count && *search->work > 0) {
    HeapEntry best = heap_pop(&search->queue);
    if (best.key > search->bound) {
      search->bound_mattered = true;
      break;
    }
    const Arrival *arrival = &search->arrivals[best.index];
    if (arrival->disc == NONE || best.key == arrival->length)
      return arrival->length;
    if (settle(search, best.index))
      expand(search, *arrival);
  }
  return *search->work > 0 ? INFINITY : NAN;
}

double rover_path_find(const RoverPathQuery *query, Vec start, int64_t *work) {
  if (way_left(query, start) == 0 || !query->terrain->count)
    return way_left(query, start);
  if (*work <= 0)
    return NAN;
  double berth = query->berth;
  Search search = {.query = query,
                   .margins = {-INFINITY, berth, berth + query->radius},
                   .grazing = {-INFINITY, berth - GRAZE, berth + query->radius - GRAZE},
                   .bound_mattered = true,
                   .work = work,
                   .candidates = NEW(uint32_t, query->terrain->count),
                   .last_settled = NEW(uint32_t, 2 * query->terrain->count)};
  double length = INFINITY;
  double slack = 1;
  while (isinf(length) && search.bound_mattered) {
    search.bound = way_left(query, start) + slack;
    length = search_within_bound(&search, start);
    slack *= 6;
  }
  free(search.candidates);
  free(search.last_settled);
  free(search.arrivals);
  free(search.queue.entries);
  return length;
}

double rover_path_length(const RoverMap *map, Vec start, double berth, int64_t *work) {
  RoverPathQuery query = {&map->terrain, map->size, {0, 0}, ROVER_HOME_RADIUS, ROVER_RADIUS, berth};
  return rover_path_find(&query, start, work);
}

double rover_path_time_ms(const RoverVehicle *vehicle, double length) {
  const int settling_steps = 10000; /* after which the speed is taken as steady */
  if (!isfinite(length))
    return length;
  double speed = 0;
  double steps = 0;
  for (int i = 0; i < settling_steps && length > 0; i++, steps++) {
    double next = rover_next_speed(vehicle, speed, PEDAL_ACCELERATE, ROVER_STEP_S);
    length -= (speed + next) / 2 * ROVER_STEP_S;
    speed = next;
  }
  if (length > 0)
    steps += ceil(length / (speed * ROVER_STEP_S));
  return steps * ROVER_STEP_MS > ROVER_TIME_LIMIT ? INFINITY : steps * ROVER_STEP_MS;
}

double rover_path_run_ms(const RoverMap *map, size_t run, int64_t *work) {
  return rover_path_time_ms(&map->rover, rover_path_length(map, map->runs[run].start, 0, work));
}

double rover_path_score(const RoverMap *map) {
  int64_t work = ROVER_PATH_WORK;
  RoverBestRuns best = {0};
  for (size_t i = 0; i < map->run_count; i++)
    rover_best_runs_add(&best, rover_path_run_ms(map, i, &work));
  return rover_best_runs_total(&best);
}
