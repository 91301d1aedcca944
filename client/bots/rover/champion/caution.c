#include "client/bots/rover/champion/caution.h"

#include "common/base/alloc.h"

static const double USELESS_GAP = 2;
/* The view narrows towards its tip, and braking in a swerve acts for a part of it only. */
static const double USEFUL_SIGHT = 0.9, BRAKING_SHARE = 0.5;
/* One swerve leads to the next, so obstacles count as larger by this times the ground they cover.
 */
static const double CROWDING = 4;
/* Where obstacles cover this much of the ground there is no room to turn at speed. Otherwise a plan
 * would put its turn off into the unseen for ever. A radian costs a share of the time to stop. */
static const double ROOMY_COVER = 0.3, FULL_COVER = 0.6, TURN_BRAKING = 0.25;
static const double LEAST_SAMPLE_AREA = 2000;
/* Before anything is seen, one wall of craters is supposed in this much ground. */
static const double SUPPOSED_RADIUS = 60, SUPPOSED_AREA = 20000;
/* A whole way home without a wall rules out rings and spirals, as this much more ground would. */
static const double OPEN_WAY_AREA = 50000;
static const double LEAST_WALL_RADIUS = 20;
static const double TELEMETRY_S = ROVER_TELEMETRY_MS / 1000.0;
static const double SMALLEST_RADIUS = 0.5, SIZE_RATIO = 1.3;
/* Neighbours come into view together, so only this many recent obstacles are compared. */
enum { NEIGHBOUR_CANDIDATES = 2000 };
static const double BLIND_BOUNCE_S = 1.2;

static double size_radius(int size) {
  return SMALLEST_RADIUS * pow(SIZE_RATIO, size);
}

static void count_clump(Caution *caution, const Clump *clump, double times) {
  double radius = vec_distance(clump->low, clump->high) * M_SQRT1_2 / 2;
  double exact = log(greater(radius / SMALLEST_RADIUS, 1)) / log(SIZE_RATIO);
  int size = (int)lesser(exact + 0.5, CAUTION_SIZES - 1);
  double crater_share = (double)clump->craters / clump->members;
  caution->crater_clumps[size] += times * crater_share;
  caution->boulder_clumps[size] += times * (1 - crater_share);
}

Clump *caution_clump(Caution *caution, size_t index) {
  Clump *clumps = caution->clumps;
  while (clumps[index].parent != index)
    index = clumps[index].parent = clumps[clumps[index].parent].parent;
  return &clumps[index];
}

static void join(Caution *caution, Clump *clump, Clump *other) {
  if (clump == other)
    return;
  count_clump(caution, clump, -1);
  count_clump(caution, other, -1);
  other->parent = clump->parent;
  clump->members += other->members;
  clump->craters += other->craters;
  clump->low = (Vec){lesser(clump->low.x, other->low.x), lesser(clump->low.y, other->low.y)};
  clump->high = (Vec){greater(clump->high.x, other->high.x), greater(clump->high.y, other->high.y)};
  count_clump(caution, clump, 1);
}

void caution_learn(Caution *caution, const RoverObstacles *obstacles) {
  RESERVE(caution->clumps, caution->capacity, obstacles->count + 1);
  for (; caution->count < obstacles->count; caution->count++) {
    size_t index = caution->count;
    const RoverObstacle *obstacle = &obstacles->items[index];
    Vec corner = {obstacle->radius, obstacle->radius};
    caution->clumps[index] =
        (Clump){(uint32_t)index, 1, obstacle->crater, vec_sub(obstacle->centre, corner),
                vec_add(obstacle->centre, corner)};
    count_clump(caution, &caution->clumps[index], 1);
    caution->covered_area += M_PI * obstacle->radius * obstacle->radius;
    for (size_t i = index > NEIGHBOUR_CANDIDATES ? index - NEIGHBOUR_CANDIDATES : 0; i < index;
         i++) {
      const RoverObstacle *other = &obstacles->items[i];
      double reach = obstacle->radius + other->radius + USELESS_GAP;
      if (vec_distance_squared(obstacle->centre, other->centre) < reach * reach)
        join(caution, caution_clump(caution, i), caution_clump(caution, index));
    }
  }
}

/* The rover, braking and turning hard from the moment that it can react. */
typedef struct Swerve {
  double room; /* metres to the obstacle's near side */
  double turn_radius;
} Swerve;

/* The width of the approach from which a circle cannot be missed. */
static double doomed_width(Swerve swerve, double radius) {
  double apart = swerve.turn_radius + radius;
  double ahead = swerve.room + radius;
  return 2 * clamp(sqrt(greater(apart * apart - ahead * ahead, 0)) - swerve.turn_radius, 0, radius);
}

static double toll_at(const Caution *caution, const RoverVehicle *vehicle, double seen_area,
                      CautionSetting setting, const double *radii, double speed) {
  double sight = vehicle->front_view * USEFUL_SIGHT - speed * (setting.reaction_s + TELEMETRY_S) -
                 ROVER_RADIUS;
  if (speed * speed < 2 * vehicle->brake * sight)
    return 0;
  double time_in_sight = greater(sight, 0) / greater(speed, 1e-3);
  double wind_up = lesser(vehicle->hard_turn / vehicle->rot_accel / 2, 0.45 * time_in_sight);
  double rate = lesser(vehicle->hard_turn, vehicle->rot_accel * time_in_sight + 1);
  double mean_speed = speed - lesser(vehicle->brake * time_in_sight * BRAKING_SHARE, speed / 3);
  Swerve swerve = {greater(sight - speed * wind_up, 0), mean_speed / to_radians(rate)};
  double area = seen_area + LEAST_SAMPLE_AREA;
  double crowding = 1 + CROWDING * lesser(caution->covered_area / area, 0.5);
  double loss = 0;
  bool open_way = setting.has_been_home;
  for (int size = 0; size < CAUTION_SIZES; size++) {
    double craters = caution->crater_clumps[size];
    double boulders = caution->boulder_clumps[size];
    bool wall = radii[size] > LEAST_WALL_RADIUS;
    open_way &= !wall || craters + boulders < 0.5;
    loss += doomed_width(swerve, radii[size] * crowding + ROVER_RADIUS) *
            (craters * setting.death_s * (wall ? 1 : setting.scatter_share) +
             boulders * BLIND_BOUNCE_S);
  }
  double doubt = SUPPOSED_AREA / (SUPPOSED_AREA + seen_area + open_way * OPEN_WAY_AREA);
  double supposed = doomed_width(swerve, SUPPOSED_RADIUS) / SUPPOSED_AREA;
  return greater(loss, 0) / area + supposed * doubt * doubt * setting.death_s;
}

void caution_assess(Caution *caution, const RoverVehicle *vehicle, double seen_area,
                    CautionSetting setting) {
  double radii[CAUTION_SIZES];
  for (int size = 0; size < CAUTION_SIZES; size++)
    radii[size] = size_radius(size);
  double crowded = clamp((caution->covered_area / (seen_area + LEAST_SAMPLE_AREA) - ROOMY_COVER) /
                             (FULL_COVER - ROOMY_COVER),
                         0, 1);
  caution->turning_toll = (float)(crowded * TURN_BRAKING / greater(vehicle->brake, 0.01));
  caution->best_pace = INFINITY;
  caution->free_speed = 0;
  for (int i = 1; i <= CAUTION_SPEEDS; i++) {
    double speed = vehicle->max_speed * lesser(i / (CAUTION_SPEEDS - 1.0), 1);
    double toll = toll_at(caution, vehicle, seen_area, setting, radii, speed);
    caution->tolls[i] = (float)toll;
    caution->best_pace = lesser(caution->best_pace, 1 / speed + toll);
    if (toll == 0)
      caution->free_speed = (float)speed;
  }
}

double caution_wall_density(const Caution *caution, double seen_area) {
  double width = 0;
  for (int size = 0; size < CAUTION_SIZES; size++)
    if (size_radius(size) > LEAST_WALL_RADIUS)
      width +=
          2 * size_radius(size) * (caution->crater_clumps[size] + caution->boulder_clumps[size]);
  return greater(width, 0) / (seen_area + 1);
}

void caution_free(Caution *caution) {
  free(caution->clumps);
}
