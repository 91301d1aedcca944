/* How near to Path a rover can come. Each run is planned offline, with the whole map known, no
 * Martians, no command delay, controls of any strength, and many times the champion's search. That
 * is the best plan found, not a proof that none is better.
 *
 * The arguments are maps, such as rover:maze:1001-1010; each gives one row. */
#include "client/bots/rover/champion/known_map.h"
#include "client/bots/rover/champion/planner.h"
#include "common/games/rover/score.h"
#include "server/games/rover/path.h"
#include "server/maps/map_source.h"
#include "tests/support/play.h"

#include <stdio.h>

/* A plan looks this far ahead, and this much of it is kept before the next is made. */
enum { PLANNED_STEPS = 230, KEPT_STEPS = 100 };
enum { SEARCHES = 16, WIDTH = 250, REFINING_ROUNDS = 120, DEATH_S = 40 };
/* Less than the champion allows; with none, sampling a refined plan often puts it in a crater. */
static const float SLIP_S = 0.004F;

static const char *const usual_maps[] = {"rover:hex-lattice:1001", "rover:slow-rings:1001"};

static void learn_whole_map(KnownMap *known, const RoverMap *map) {
  known_map_start_trial(known, &(RoverInit){{map->size, map->size}, .vehicle = map->rover});
  for (size_t i = 0; i < map->terrain.count; i++) {
    const RoverDisc *disc = &map->terrain.discs[i];
    RoverObject object = {disc->kind, disc->centre, .radius = disc->radius};
    rover_obstacles_learn(&known->obstacles,
                          &(RoverMessage){.objects = &object, .object_count = 1});
  }
  ground_file(&known->ground, &known->obstacles, false);
  distance_field_repair(&known->distances, &known->ground, &known->obstacles, (Vec){0, 0},
                        &(int){INT32_MAX});
  distance_field_settle(&known->distances, INT32_MAX);
}

/* INFINITY unless the plan gets home. */
static double arrival_ms(const Plan *plan) {
  for (int step = 0; step < plan->steps; step++) {
    const Pose *pose = &plan->poses[step + 1];
    double inside = ROVER_HOME_RADIUS - hypotf(pose->x, pose->y);
    if (pose->ended && inside > 0)
      return (step + 1) * PLAN_STEP_MS - lesser(1000 * inside / pose->speed, PLAN_STEP_MS);
  }
  return INFINITY;
}

static double plan_run(Planner *planner, Problem *problem, const RoverRun *run, double limit_ms) {
  RoverOutlook outlook = {.body = rover_body(run->start, run->heading, 0)};
  for (planner->has_plan = false; (double)outlook.time_ms < limit_ms; planner->has_plan = true) {
    planner_shift(planner, problem, &outlook);
    for (int i = 0; i < SEARCHES; i++)
      planner_search(planner, problem, WIDTH, REFINING_ROUNDS);
    if (isfinite(arrival_ms(&planner->plan)))
      return (double)outlook.time_ms + arrival_ms(&planner->plan);
    const Pose *pose = &planner->plan.poses[KEPT_STEPS];
    outlook.time_ms += KEPT_STEPS * PLAN_STEP_MS;
    outlook.body = rover_body((Vec){pose->x, pose->y}, to_degrees(pose->heading), pose->speed);
    outlook.body.turn_rate = to_degrees(pose->turn_rate);
  }
  return INFINITY;
}

static double planned_score(const RoverMap *map) {
  KnownMap known = {0};
  learn_whole_map(&known, map);
  Forecast *no_martians = NEW(Forecast, 1);
  Problem problem = {handling_of(&map->rover),
                     &known.ground,
                     &known.distances,
                     &known.risk,
                     no_martians,
                     PLANNED_STEPS,
                     .death_s = DEATH_S,
                     .slip_s = SLIP_S};
  Planner planner = {.beam = beam_create(), .random = random_seeded(1, 0)};
  RoverBestRuns best = {0};
  for (size_t i = 0; i < map->run_count; i++) {
    double limit_ms = best.count == ROVER_COUNTED_RUNS ? best.lowest[ROVER_COUNTED_RUNS - 1]
                                                       : (double)map->time_limit_ms;
    if (rover_path_run_ms(map, i, &(int64_t){ROVER_PATH_WORK}) < limit_ms)
      rover_best_runs_add(&best, plan_run(&planner, &problem, &map->runs[i], limit_ms));
  }
  beam_free(planner.beam);
  free(no_martians);
  known_map_free(&known);
  return rover_best_runs_total(&best);
}

static void compare(const char *operand) {
  MapList list;
  Error error;
  if (!map_list_open(&list, &(StringList){.items = &operand, .count = 1}, &error))
    give_up("%s", error.message);
  double path = 0, planned = 0, played = 0;
  for (size_t i = 0; i < list.count; i++) {
    const Map *map = list.maps[i];
    if (strcmp(map->game->name, "rover") != 0)
      give_up("%s is not a rover map", map->name);
    path += rover_path_score(map->data);
    planned += planned_score(map->data);
    Trial *trial = play_strategy(map, "champion", NULL, 1);
    played += trial_result(trial, 0)->score;
    play_free(trial);
  }
  printf("  %-32s Path %7.0f; offline %7.0f, %.3f of Path; champion %7.0f, %.3f\n", operand, path,
         planned, planned / path, played, played / path);
  map_list_free(&list);
}

int main(int argc, char **argv) {
  setlinebuf(stdout);
  puts("Rover: the best plan found offline, with turning, against Path and the champion");
  for (int i = 1; i < argc; i++)
    compare(argv[i]);
  for (size_t i = 0; argc == 1 && i < COUNT_OF(usual_maps); i++)
    compare(usual_maps[i]);
  return 0;
}
