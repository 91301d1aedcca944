/* The parts that the champion plans with, against the server's exact geometry and physics. */
#include "client/bots/rover/champion/fleet.h"
#include "client/bots/rover/champion/stakes.h"
#include "client/bots/rover/champion/survey.h"
#include "common/base/random.h"
#include "server/games/rover/path.h"
#include "tests/rover_bots/ride.h"

static const RoverVehicle usual = {20, 2, 3, 2.0 / 400, 20, 60, 120, 60, 30};

/* Shows the map's obstacles a few at a time, repairing the field after each few. */
static Survey survey_of(const RoverMap *map) {
  enum { AT_A_TIME = 25 };
  Survey survey = {0};
  survey_start_trial(&survey, &(RoverInit){{map->size, map->size}, .vehicle = map->rover});
  for (size_t i = 0; i < map->terrain.count; i++) {
    const RoverDisc *disc = &map->terrain.discs[i];
    RoverObject object = {disc->kind, disc->centre, .radius = disc->radius};
    survey_observe(&survey, &(RoverMessage){.objects = &object, .object_count = 1}, false);
    if (i % AT_A_TIME == 0)
      homing_repair(&survey.homing, &survey.ground, &survey.obstacles, map->runs->start,
                    &(int){3000});
  }
  return survey;
}

static double way_home(Survey *survey, Vec start) {
  ck_assert(homing_repair(&survey->homing, &survey->ground, &survey->obstacles, start,
                          &(int){INT32_MAX}));
  return homing_bearing(&survey->homing, &survey->ground, start).distance;
}

TEST_LOOP(a_field_repaired_bit_by_bit_gives_the_shortest_way, 5) {
  const char *styles[] = {"open", "craters", "spiral", "maze", "dead-ends"};
  const RoverMap *map = play_map(formatted("rover:%s:11", styles[_i]))->data;
  Survey survey = survey_of(map);
  for (size_t i = 0; i < map->run_count; i++) {
    Vec start = map->runs[i].start;
    double exact = rover_path_length(map, start, 0, &(int64_t){ROVER_PATH_WORK});
    double found = way_home(&survey, start);
    ck_assert_double_ge(found, exact - 0.1);
    ck_assert_double_le(found, exact * 1.06);
  }
  survey_free(&survey);
}

/* A wall of small craters along x = 40, with a gap. */
static double way_through_wall(double gap_y, double gap_width) {
  const double radius = 0.4;
  Text craters = {0};
  for (int i = 0; i < 400; i++)
    for (int side = -1; side <= 1; side += 2)
      text_format(&craters, "%s{'x': 40, 'y': %f, 'r': %f}", craters.length ? "," : "",
                  gap_y + side * (gap_width / 2 + radius + i * radius), radius);
  const Map *map =
      ride_map("'craters': [%s], 'runs': [{'vehicle': {'x': 41, 'y': 0}}]", craters.data);
  text_free(&craters);
  Survey survey = survey_of(map->data);
  double distance = way_home(&survey, (Vec){40.6, 0});
  survey_free(&survey);
  return distance;
}

TEST_LOOP(a_gap_narrower_than_a_cell_is_found_and_a_thin_wall_holds, 8) {
  double gap_y = 30 + 0.21 * _i;
  double exact = gap_y + hypot(40, gap_y) - ROVER_HOME_RADIUS;
  ck_assert_double_eq_tol(way_through_wall(gap_y, 1), exact + 3, 4);
  ck_assert_double_gt(way_through_wall(gap_y, -0.1), HOMING_BLOCKED_TOLL);
}

TEST_LOOP(imagined_rovers_move_as_the_real_one_and_reach_their_headings, 12) {
  Random random = random_seeded((uint64_t)_i, 0);
  RoverVehicle vehicle = usual;
  vehicle.rot_accel = 40 * pow(50, _i / 11.0);
  Survey survey = {0};
  survey_start_trial(&survey, &(RoverInit){{300, 300}, .vehicle = vehicle});
  Course course = {fleet_handling(&vehicle), &survey.ground,         &survey.homing,
                   &survey.caution,          keep(NEW(Forecast, 1)), .steps = PLAN_STEP_LIMIT};
  Plan *plan = keep(NEW(Plan, 1));
  plan->poses[0] = (Pose){.x = 10, .y = -20, .cosine = 1, .speed = 5};
  for (int step = 0; step < PLAN_STEP_LIMIT; step++) {
    bool changes = step < 60 && step % 10 == 0;
    plan->moves[step] = changes ? (Move){(float)random_uniform(&random, -0.8, 0.2),
                                         (int8_t)(step % 30 != 20 ? 1 : -1)}
                                : plan->moves[step - 1];
  }
  fleet_follow(plan, &course, 0);

  RoverBody body = rover_body((Vec){10, -20}, 0, 5);
  for (int step = 0; step < 90; step++) {
    int8_t steers[PLAN_SLOTS];
    fleet_steering(&course, plan, step, steers);
    for (int ms = 0; ms < PLAN_STEP_MS; ms += ROVER_STEP_MS)
      rover_step(&body, &vehicle,
                 (RoverControls){plan->moves[step].pedal, steers[ms / PLAN_SLOT_MS]});
    const Pose *pose = &plan->poses[step + 1];
    ck_assert_double_lt(vec_distance(body.position, (Vec){pose->x, pose->y}), 0.02 + 0.001 * step);
  }
  ck_assert_double_eq_tol(body.heading, to_degrees(plan->moves[89].heading), 0.8);
  survey_free(&survey);
}

static double wisest_speed_after(const Stakes *stakes, double sight, double seen_area,
                                 double crater_radius) {
  RoverVehicle vehicle = usual;
  vehicle.front_view = sight;
  RoverObstacle crater = {.radius = crater_radius, .crater = true};
  Caution caution = {0};
  caution_learn(&caution, &(RoverObstacles){.items = &crater, .count = 1});
  caution_assess(&caution, &vehicle, seen_area,
                 (CautionSetting){0.05, 40, stakes_scatter_share(stakes), stakes->has_been_home});
  caution_free(&caution);
  return 1 / caution.best_pace;
}

static double wisest_speed(double sight, double seen_area, double crater_radius) {
  return wisest_speed_after(&(Stakes){0}, sight, seen_area, crater_radius);
}

TEST(a_way_home_without_walls_makes_it_bolder_and_lost_runs_warier) {
  Stakes stakes = {0};
  stakes_end_run(&stakes, 12000, 30000);
  double bold = wisest_speed_after(&stakes, 18, 3000, 15);
  ck_assert_double_gt(bold, wisest_speed(18, 3000, 15));
  ck_assert_double_eq(wisest_speed_after(&stakes, 18, 3000, 40), wisest_speed(18, 3000, 40));
  for (int lost = 0; lost < 3; lost++)
    stakes_end_run(&stakes, 55000, 30000);
  ck_assert_double_lt(wisest_speed_after(&stakes, 18, 3000, 15), bold);
}

TEST(only_short_sight_and_large_craters_slow_it_down) {
  ck_assert_double_eq_tol(wisest_speed(60, 0, 30), usual.max_speed, 0.01);
  ck_assert_double_lt(wisest_speed(18, 0, 1), 15);
  ck_assert_double_gt(wisest_speed(18, 1e6, 1), 19);
  ck_assert_double_lt(wisest_speed(18, 50000, 40), wisest_speed(18, 50000, 1) - 1);
}

TEST(it_takes_more_care_when_speed_can_gain_nothing) {
  Stakes stakes = {0};
  double usual_s = stakes_death_s(&stakes, 15000, 30000);
  ck_assert_double_gt(stakes_death_s(&stakes, 31000, 30000), usual_s);
  stakes_end_run(&stakes, 16000, 30000);
  stakes_end_run(&stakes, 10000, 30000);
  ck_assert_double_eq(stakes_death_s(&stakes, 17000, 30000), usual_s);
  stakes_end_run(&stakes, 12000, 30000);
  ck_assert_double_eq(stakes_death_s(&stakes, 15000, 30000), usual_s);
  stakes_end_run(&stakes, 11000, 30000);
  ck_assert_double_gt(stakes_death_s(&stakes, 15000, 30000), usual_s);
}
