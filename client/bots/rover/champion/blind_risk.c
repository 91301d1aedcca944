#include "client/bots/rover/champion/blind_risk.h"

#include "common/base/alloc.h"

static const double USELESS_GAP = 2;
/* The view narrows towards its tip, and braking in a swerve acts for a part of it only. */
static const double USEFUL_SIGHT = 0.9, BRAKING_SHARE = 0.5;
/* One swerve leads to the next. So an obstacle's radius grows by this many times the share of the
 * ground that obstacles cover. */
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

static void count_cluster(BlindRisk *risk, const Cluster *cluster, double times) {
  double radius = vec_distance(cluster->low, cluster->high) * M_SQRT1_2 / 2;
  double exact = log(greater(radius / SMALLEST_RADIUS, 1)) / log(SIZE_RATIO);
  int size = (int)lesser(exact + 0.5, BLIND_RISK_SIZES - 1);
  double crater_share = (double)cluster->craters / cluster->members;
  risk->crater_clusters[size] += times * crater_share;
  risk->boulder_clusters[size] += times * (1 - crater_share);
}

Cluster *blind_risk_cluster(BlindRisk *risk, size_t index) {
  Cluster *clusters = risk->clusters;
  while (clusters[index].parent != index)
    index = clusters[index].parent = clusters[clusters[index].parent].parent;
  return &clusters[index];
}

static void join(BlindRisk *risk, Cluster *cluster, Cluster *other) {
  if (cluster == other)
    return;
  count_cluster(risk, cluster, -1);
  count_cluster(risk, other, -1);
  other->parent = cluster->parent;
  cluster->members += other->members;
  cluster->craters += other->craters;
  cluster->low = (Vec){lesser(cluster->low.x, other->low.x), lesser(cluster->low.y, other->low.y)};
  cluster->high =
      (Vec){greater(cluster->high.x, other->high.x), greater(cluster->high.y, other->high.y)};
  count_cluster(risk, cluster, 1);
}

void blind_risk_learn(BlindRisk *risk, const RoverObstacles *obstacles) {
  RESERVE(risk->clusters, risk->capacity, obstacles->count + 1);
  for (; risk->count < obstacles->count; risk->count++) {
    size_t index = risk->count;
    const RoverObstacle *obstacle = &obstacles->items[index];
    Vec corner = {obstacle->radius, obstacle->radius};
    risk->clusters[index] =
        (Cluster){(uint32_t)index, 1, obstacle->crater, vec_sub(obstacle->centre, corner),
                  vec_add(obstacle->centre, corner)};
    count_cluster(risk, &risk->clusters[index], 1);
    risk->covered_area += M_PI * obstacle->radius * obstacle->radius;
    for (size_t i = index > NEIGHBOUR_CANDIDATES ? index - NEIGHBOUR_CANDIDATES : 0; i < index;
         i++) {
      const RoverObstacle *other = &obstacles->items[i];
      double reach = obstacle->radius + other->radius + USELESS_GAP;
      if (vec_distance_squared(obstacle->centre, other->centre) < reach * reach)
        join(risk, blind_risk_cluster(risk, i), blind_risk_cluster(risk, index));
    }
  }
}

/* The rover, braking and turning hard from the moment that it can react. */
typedef struct Swerve {
  double room; /* metres to the obstacle's near side */
  double turn_radius;
} Swerve;

/* The width of the approach from which a circle cannot be missed. */
static double unavoidable_width(Swerve swerve, double radius) {
  double apart = swerve.turn_radius + radius;
  double ahead = swerve.room + radius;
  return 2 * clamp(sqrt(greater(apart * apart - ahead * ahead, 0)) - swerve.turn_radius, 0, radius);
}

static double cost_at(const BlindRisk *risk, const RoverVehicle *vehicle, double seen_area,
                      BlindRiskSettings settings, const double *radii, double speed) {
  double sight = vehicle->front_view * USEFUL_SIGHT - speed * (settings.reaction_s + TELEMETRY_S) -
                 ROVER_RADIUS;
  if (speed * speed < 2 * vehicle->brake * sight)
    return 0;
  double time_in_sight = greater(sight, 0) / greater(speed, 1e-3);
  double wind_up = lesser(vehicle->hard_turn / vehicle->rot_accel / 2, 0.45 * time_in_sight);
  double rate = lesser(vehicle->hard_turn, vehicle->rot_accel * time_in_sight + 1);
  double mean_speed = speed - lesser(vehicle->brake * time_in_sight * BRAKING_SHARE, speed / 3);
  Swerve swerve = {greater(sight - speed * wind_up, 0), mean_speed / to_radians(rate)};
  double area = seen_area + LEAST_SAMPLE_AREA;
  double crowding = 1 + CROWDING * lesser(risk->covered_area / area, 0.5);
  double loss = 0;
  bool open_way = settings.has_been_home;
  for (int size = 0; size < BLIND_RISK_SIZES; size++) {
    double craters = risk->crater_clusters[size];
    double boulders = risk->boulder_clusters[size];
    bool wall = radii[size] > LEAST_WALL_RADIUS;
    open_way &= !wall || craters + boulders < 0.5;
    loss += unavoidable_width(swerve, radii[size] * crowding + ROVER_RADIUS) *
            (craters * settings.death_s * (wall ? 1 : settings.scatter_share) +
             boulders * BLIND_BOUNCE_S);
  }
  double doubt = SUPPOSED_AREA / (SUPPOSED_AREA + seen_area + open_way * OPEN_WAY_AREA);
  double supposed = unavoidable_width(swerve, SUPPOSED_RADIUS) / SUPPOSED_AREA;
  return greater(loss, 0) / area + supposed * doubt * doubt * settings.death_s;
}

void blind_risk_assess(BlindRisk *risk, const RoverVehicle *vehicle, double seen_area,
                       BlindRiskSettings settings) {
  double radii[BLIND_RISK_SIZES];
  for (int size = 0; size < BLIND_RISK_SIZES; size++)
    radii[size] = size_radius(size);
  double crowded = clamp((risk->covered_area / (seen_area + LEAST_SAMPLE_AREA) - ROOMY_COVER) /
                             (FULL_COVER - ROOMY_COVER),
                         0, 1);
  risk->turning_cost = (float)(crowded * TURN_BRAKING / greater(vehicle->brake, 0.01));
  risk->best_pace = INFINITY;
  risk->free_speed = 0;
  for (int i = 1; i <= BLIND_RISK_SPEEDS; i++) {
    double speed = vehicle->max_speed * lesser(i / (BLIND_RISK_SPEEDS - 1.0), 1);
    double cost = cost_at(risk, vehicle, seen_area, settings, radii, speed);
    risk->costs[i] = (float)cost;
    risk->best_pace = lesser(risk->best_pace, 1 / speed + cost);
    if (cost == 0)
      risk->free_speed = (float)speed;
  }
}

double blind_risk_wall_density(const BlindRisk *risk, double seen_area) {
  double width = 0;
  for (int size = 0; size < BLIND_RISK_SIZES; size++)
    if (size_radius(size) > LEAST_WALL_RADIUS)
      width += 2 * size_radius(size) * (risk->crater_clusters[size] + risk->boulder_clusters[size]);
  return greater(width, 0) / (seen_area + 1);
}

void blind_risk_free(BlindRisk *risk) {
  free(risk->clusters);
}
