#include "client/bots/rover/champion/survey.h"

#include "client/bots/rover/champion/walls.h"

static const double LEAST_MAP_SIZE = 10, MOST_MAP_SIZE = 1e6;
enum { REFRESH_PERIOD_MS = 300 };
/* Nodes of the homing field to settle: when the rover needs them, between runs, and to spare. */
enum { URGENT_SETTLING = 16000, PAUSE_SETTLING = 40000, SPARE_SETTLING = 1500 };
enum { BUSY_SETTLING = 5000 };
/* Unseen ground is longer than it looks: by a share of the time that poor sight costs and, once
 * the first runs have explored, by the detours that walls as dense as those seen would cause. */
static const double BLIND_SHARE = 0.25, MOST_BLIND_WEIGHT = 1;
static const double DETOUR_PER_WALL = 20, MOST_WALL_WEIGHT = 0.5;
static const double EXPLORING_RUNS = 2;
static const double LEAST_USEFUL_WEIGHT = 1.02;

void survey_start_trial(Survey *survey, const RoverInit *init) {
  Vec size = {clamp(init->size.x, LEAST_MAP_SIZE, MOST_MAP_SIZE),
              clamp(init->size.y, LEAST_MAP_SIZE, MOST_MAP_SIZE)};
  ground_init(&survey->ground, size, init->vehicle.max_speed);
  homing_init(&survey->homing, &survey->ground);
}

void survey_free(Survey *survey) {
  rover_obstacles_free(&survey->obstacles);
  ground_free(&survey->ground);
  homing_free(&survey->homing);
  caution_free(&survey->caution);
}

void survey_observe(Survey *survey, const RoverMessage *telemetry, bool rules_2008) {
  rover_obstacles_learn(&survey->obstacles, telemetry);
  ground_file(&survey->ground, &survey->obstacles, rules_2008);
  ground_look(&survey->ground, telemetry, !rules_2008);
  caution_learn(&survey->caution, &survey->obstacles);
}

void survey_refresh(Survey *survey, const RoverMessage *telemetry, const RoverVehicle *vehicle,
                    CautionSetting setting) {
  survey->busy = false;
  if (survey->homing_ready && telemetry->time_ms < survey->refreshed_ms + REFRESH_PERIOD_MS)
    return;
  survey->refreshed_ms = telemetry->time_ms;
  int effort = URGENT_SETTLING;
  survey->homing_ready = homing_repair(&survey->homing, &survey->ground, &survey->obstacles,
                                       telemetry->body.position, &effort);
  survey->busy = URGENT_SETTLING - effort > BUSY_SETTLING;
  homing_settle(&survey->homing, SPARE_SETTLING);
  caution_assess(&survey->caution, vehicle, survey->ground.seen_area, setting);
}

/* Only between runs: guesses that change on the way make the rover turn back and forth. */
static void renew_doubts(Survey *survey, double unseen_doubt) {
  Ground *ground = &survey->ground;
  bool had_doubts = ground->has_doubts;
  for (size_t i = 0; i < grid_count(&ground->grid); i++)
    ground->doubts[i] = ground->seen[i] ? 0 : (float)unseen_doubt;
  ground->has_doubts =
      walls_extend(ground, &survey->obstacles, &survey->caution) || unseen_doubt > 0;
  if (had_doubts || ground->has_doubts)
    homing_reweigh(&survey->homing, ground);
}

void survey_end_run(Survey *survey, const RoverVehicle *vehicle, int runs_played, bool has_pause) {
  double blindness = survey->caution.best_pace * vehicle->max_speed - 1;
  double weight = 1 + clamp(BLIND_SHARE * blindness, 0, MOST_BLIND_WEIGHT);
  if (runs_played >= EXPLORING_RUNS)
    weight +=
        lesser(DETOUR_PER_WALL * caution_wall_density(&survey->caution, survey->ground.seen_area),
               MOST_WALL_WEIGHT);
  renew_doubts(survey, weight > LEAST_USEFUL_WEIGHT ? weight - 1 : 0);
  homing_settle(&survey->homing, has_pause ? PAUSE_SETTLING : 0);
  survey->homing_ready = false;
}
