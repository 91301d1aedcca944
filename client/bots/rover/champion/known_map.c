#include "client/bots/rover/champion/known_map.h"

#include "client/bots/rover/champion/walls.h"

static const double LEAST_MAP_SIZE = 10, MOST_MAP_SIZE = 1e6;
enum { REFRESH_PERIOD_MS = 300 };
/* Nodes of the distance field to settle: when the rover needs them, between runs, and to spare. */
enum { URGENT_SETTLING = 16000, PAUSE_SETTLING = 40000, SPARE_SETTLING = 1500 };
enum { BUSY_SETTLING = 5000 };
/* Unseen ground is longer than it looks: by a share of the time that poor sight costs and, once
 * the first runs have explored, by the detours that walls as dense as those seen would cause. */
static const double BLIND_SHARE = 0.25, MOST_BLIND_WEIGHT = 1;
static const double DETOUR_PER_WALL = 20, MOST_WALL_WEIGHT = 0.5;
static const double EXPLORING_RUNS = 2;
static const double LEAST_USEFUL_WEIGHT = 1.02;

void known_map_start_trial(KnownMap *known, const RoverInit *init) {
  Vec size = {clamp(init->size.x, LEAST_MAP_SIZE, MOST_MAP_SIZE),
              clamp(init->size.y, LEAST_MAP_SIZE, MOST_MAP_SIZE)};
  ground_init(&known->ground, size, init->vehicle.max_speed);
  distance_field_init(&known->distances, &known->ground);
}

void known_map_free(KnownMap *known) {
  rover_obstacles_free(&known->obstacles);
  ground_free(&known->ground);
  distance_field_free(&known->distances);
  blind_risk_free(&known->risk);
}

void known_map_observe(KnownMap *known, const RoverMessage *telemetry, bool rules_2008) {
  rover_obstacles_learn(&known->obstacles, telemetry);
  ground_file(&known->ground, &known->obstacles, rules_2008);
  ground_look(&known->ground, telemetry, !rules_2008);
  blind_risk_learn(&known->risk, &known->obstacles);
}

void known_map_refresh(KnownMap *known, const RoverMessage *telemetry, const RoverVehicle *vehicle,
                       BlindRiskSettings settings) {
  known->busy = false;
  if (known->distances_ready && telemetry->time_ms < known->refreshed_ms + REFRESH_PERIOD_MS)
    return;
  known->refreshed_ms = telemetry->time_ms;
  int effort = URGENT_SETTLING;
  known->distances_ready = distance_field_repair(
      &known->distances, &known->ground, &known->obstacles, telemetry->body.position, &effort);
  known->busy = URGENT_SETTLING - effort > BUSY_SETTLING;
  distance_field_settle(&known->distances, SPARE_SETTLING);
  blind_risk_assess(&known->risk, vehicle, known->ground.seen_area, settings);
}

/* Only between runs: guesses that change on the way make the rover turn back and forth. */
static void renew_detours(KnownMap *known, double unseen_detour) {
  Ground *ground = &known->ground;
  bool had_detours = ground->has_detours;
  for (size_t i = 0; i < grid_count(&ground->grid); i++)
    ground->detours[i] = ground->seen[i] ? 0 : (float)unseen_detour;
  ground->has_detours = walls_extend(ground, &known->obstacles, &known->risk) || unseen_detour > 0;
  if (had_detours || ground->has_detours)
    distance_field_reweigh(&known->distances, ground);
}

void known_map_end_run(KnownMap *known, const RoverVehicle *vehicle, int runs_played,
                       bool has_pause) {
  double blindness = known->risk.best_pace * vehicle->max_speed - 1;
  double weight = 1 + clamp(BLIND_SHARE * blindness, 0, MOST_BLIND_WEIGHT);
  if (runs_played >= EXPLORING_RUNS)
    weight +=
        lesser(DETOUR_PER_WALL * blind_risk_wall_density(&known->risk, known->ground.seen_area),
               MOST_WALL_WEIGHT);
  renew_detours(known, weight > LEAST_USEFUL_WEIGHT ? weight - 1 : 0);
  distance_field_settle(&known->distances, has_pause ? PAUSE_SETTLING : 0);
  known->distances_ready = false;
}
