/* The parts that the champion plans with, against the server's exact geometry and physics. */
#include "client/bots/rover/champion/beam.h"
#include "client/bots/rover/champion/known_map.h"
#include "client/bots/rover/champion/refine.h"
#include "client/bots/rover/champion/rounding.h"
#include "client/bots/rover/champion/run_history.h"
#include "client/bots/rover/champion/selection.h"
#include "common/base/random.h"
#include "server/games/rover/path.h"
#include "tests/rover_bots/ride.h"

static const RoverVehicle usual = {20, 2, 3, 2.0 / 400, 20, 60, 120, 60, 30};

/* Shows the map's obstacles a few at a time, repairing the field after each few. */
static KnownMap known_map_of(const RoverMap *map) {
  enum { AT_A_TIME = 25 };
  KnownMap known = {0};
  known_map_start_trial(&known, &(RoverInit){{map->size, map->size}, .vehicle = map->rover});
  for (size_t i = 0; i < map->terrain.count; i++) {
    const RoverDisc *disc = &map->terrain.discs[i];
    RoverObject object = {disc->kind, disc->centre, .radius = disc->radius};
    known_map_observe(&known, &(RoverMessage){.objects = &object, .object_count = 1}, false);
    if (i % AT_A_TIME == 0)
      distance_field_repair(&known.distances, &known.ground, &known.obstacles, map->runs->start,
                            &(int){3000});
  }
  return known;
}

static double way_home(KnownMap *known, Vec start) {
  ck_assert(distance_field_repair(&known->distances, &known->ground, &known->obstacles, start,
                                  &(int){INT32_MAX}));
  return distance_field_bearing(&known->distances, &known->ground, start).distance;
}

TEST_LOOP(a_field_repaired_bit_by_bit_gives_the_shortest_way, 5) {
  const char *styles[] = {"open", "craters", "spiral", "maze", "dead-ends"};
  const RoverMap *map = play_map(formatted("rover:%s:11", styles[_i]))->data;
  KnownMap known = known_map_of(map);
  for (size_t i = 0; i < map->run_count; i++) {
    Vec start = map->runs[i].start;
    double exact = rover_path_length(map, start, 0, &(int64_t){ROVER_PATH_WORK});
    double found = way_home(&known, start);
    ck_assert_double_ge(found, exact - 0.1);
    ck_assert_double_le(found, exact * 1.06);
  }
  known_map_free(&known);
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
  KnownMap known = known_map_of(map->data);
  double distance = way_home(&known, (Vec){40.6, 0});
  known_map_free(&known);
  return distance;
}

TEST_LOOP(a_gap_narrower_than_a_cell_is_found_and_a_thin_wall_holds, 8) {
  double gap_y = 30 + 0.21 * _i;
  double exact = gap_y + hypot(40, gap_y) - ROVER_HOME_RADIUS;
  ck_assert_double_eq_tol(way_through_wall(gap_y, 1), exact + 3, 4);
  ck_assert_double_gt(way_through_wall(gap_y, -0.1), BLOCKED_LINK_METRES);
}

static Problem problem_over(const KnownMap *known, const RoverVehicle *vehicle, int steps) {
  return (Problem){handling_of(vehicle),   &known->ground, &known->distances, &known->risk,
                   keep(NEW(Forecast, 1)), steps,          .death_s = 40,     .slip_s = 0.007F};
}

static Pose pose_of(RoverBody body) {
  return (Pose){(float)body.position.x,          (float)body.position.y,
                (float)body.direction.x,         (float)body.direction.y,
                (float)to_radians(body.heading), (float)to_radians(body.turn_rate),
                .speed = (float)body.speed};
}

TEST_LOOP(real_commands_follow_a_simulated_rover_step_by_step, 12) {
  Random random = random_seeded((uint64_t)_i, 0);
  RoverVehicle vehicle = usual;
  vehicle.rot_accel = 40 * pow(50, _i / 11.0);
  KnownMap known = {0};
  known_map_start_trial(&known, &(RoverInit){{300, 300}, .vehicle = vehicle});
  Problem problem = problem_over(&known, &vehicle, 5);
  Plan *plan = keep(NEW(Plan, 1));
  plan->steps = problem.steps;
  RoverBody body = rover_body((Vec){10, -20}, 0, 5);
  Move move = {0};
  for (int step = 0; step < 90; step++) {
    if (step < 60 && step % 10 == 0)
      move = (Move){(float)random_uniform(&random, -0.8, 0.2), step % 30 == 20 ? 4 : FULL_SPEED};
    plan->poses[0] = pose_of(body);
    for (int i = 0; i < plan->steps; i++)
      plan->moves[i] = move;
    rollout_follow(plan, &problem, 0);
    RoverControls slots[PLAN_SLOTS];
    rounding_choose(&problem, &vehicle, plan, slots);
    for (int ms = 0; ms < PLAN_STEP_MS; ms += ROVER_STEP_MS)
      rover_step(&body, &vehicle, slots[ms / PLAN_SLOT_MS]);
    ck_assert_double_lt(vec_distance(body.position, (Vec){plan->poses[1].x, plan->poses[1].y}),
                        0.02);
    ck_assert_double_eq_tol(body.speed, plan->poses[1].speed, 0.08);
    if (step == 59)
      move.speed = 6;
  }
  ck_assert_double_eq_tol(body.heading, to_degrees(move.heading), 0.8);
  ck_assert_double_eq_tol(body.speed, 6, 0.08);
  known_map_free(&known);
}

/* The steps that a plan takes to get home; 0 if it does not. */
static int steps_home(const Plan *plan) {
  for (int step = 1; step <= plan->steps; step++)
    if (plan->poses[step].ended)
      return hypotf(plan->poses[step].x, plan->poses[step].y) < ROVER_HOME_RADIUS ? step : 0;
  return 0;
}

static Plan *homeward_plan(const Problem *problem, Vec start, double heading) {
  Plan *plan = keep(NEW(Plan, 1));
  plan->poses[0] = pose_of(rover_body(start, heading, 0));
  rollout_extend(plan, problem, 0);
  return plan;
}

TEST_LOOP(refining_moves_a_plan_off_a_crater_and_onto_the_fastest_line, 4) {
  const RoverMap *map =
      ride_map("'craters': [{'x': 40, 'y': %f, 'r': 6}], 'runs': [{'vehicle': {'x': 90, 'y': 0}}]",
               _i % 2 ? 4.0 : -5.5)
          ->data;
  KnownMap known = known_map_of(map);
  way_home(&known, map->runs->start);
  Problem problem = problem_over(&known, &usual, 150);
  Plan *plan = homeward_plan(&problem, map->runs->start, 180);
  for (int step = 0; step < plan->steps; step++)
    plan->moves[step] = (Move){(float)M_PI, _i / 2 ? 7 : FULL_SPEED};
  rollout_follow(plan, &problem, 0);
  ck_assert_int_eq(steps_home(plan), 0);
  refine_plan(plan, &problem, 0, 40);
  ck_assert_double_eq_tol(plan->value, rover_path_score(map) / 1000, 0.04);
  known_map_free(&known);
}

TEST_LOOP(refining_gains_much_on_a_rough_route_through_a_lattice, 3) {
  const RoverMap *map = play_map(formatted("rover:hex-lattice:%d", 4 + _i))->data;
  KnownMap known = known_map_of(map);
  way_home(&known, map->runs->start);
  Problem problem = problem_over(&known, &map->rover, 100);
  Plan *rough = keep(NEW(Plan, 1));
  Beam *beam = beam_create();
  Random random = random_seeded(1, 0);
  BeamQuery query = {homeward_plan(&problem, map->runs->start, map->runs->heading), true, 100, 100};
  ck_assert(beam_search(beam, &problem, query, &random, rough));
  float value = rough->value;
  refine_plan(rough, &problem, 0, 40);
  ck_assert_double_lt(rough->value, value - 0.5);
  beam_free(beam);
  known_map_free(&known);
}

TEST_LOOP(a_beam_keeps_its_best_node_and_a_lone_one_before_more_of_a_crowd, 8) {
  enum { CROWD = 500, WANTED = 40 };
  Random random = random_seeded((uint64_t)_i, 0);
  Selection selection = {0};
  selection_add(&selection, CROWD, 10.5F, (Lanes){30, 0, 0, 5});
  for (int i = CROWD - 1; i >= 0; i--)
    selection_add(&selection, i, 10 + 0.0002F * (float)i,
                  (Lanes){(float)random_uniform(&random, 0, 1), 0, 0, 5});
  ck_assert_int_eq(selection_choose(&selection, WANTED, &random), WANTED);
  int found = 0;
  for (int i = 0; i < WANTED; i++)
    found += selection.entries[i].id % CROWD == 0;
  ck_assert_int_eq(found, 2);
  selection_free(&selection);
}

/* Half a ring is known, and the rover has seen that it stops at its western end. */
TEST(a_wall_is_expected_to_go_on_along_its_curve_where_it_left_the_view) {
  KnownMap known = {0};
  known_map_start_trial(&known, &(RoverInit){{300, 300}, .vehicle = usual});
  for (int angle = 0; angle <= 180; angle += 3) {
    RoverObject stone = {ROVER_CRATER, vec_scale(vec_from_degrees(angle), 80), .radius = 3};
    known_map_observe(&known, &(RoverMessage){.objects = &stone, .object_count = 1}, false);
  }
  known_map_observe(
      &known,
      &(RoverMessage){.init = {.vehicle = usual}, .body = rover_body((Vec){-90, 0}, -90, 0)},
      false);
  known_map_end_run(&known, &usual, 1, false);
  const Ground *ground = &known.ground;
  ck_assert_double_gt(
      ground->detours[grid_index(&ground->grid, vec_scale(vec_from_degrees(-50), 80))], 1);
  ck_assert_double_lt(ground->detours[grid_index(&ground->grid, (Vec){80, -70})], 0.6);
  ck_assert_double_lt(
      ground->detours[grid_index(&ground->grid, vec_scale(vec_from_degrees(215), 80))], 0.6);
  known_map_free(&known);
}

static double wisest_speed_after(const RunHistory *history, double sight, double seen_area,
                                 double crater_radius) {
  RoverVehicle vehicle = usual;
  vehicle.front_view = sight;
  RoverObstacle crater = {.radius = crater_radius, .crater = true};
  BlindRisk risk = {0};
  blind_risk_learn(&risk, &(RoverObstacles){.items = &crater, .count = 1});
  blind_risk_assess(
      &risk, &vehicle, seen_area,
      (BlindRiskSettings){0.05, 40, run_history_scatter_share(history), history->has_been_home});
  blind_risk_free(&risk);
  return 1 / risk.best_pace;
}

static double wisest_speed(double sight, double seen_area, double crater_radius) {
  return wisest_speed_after(&(RunHistory){0}, sight, seen_area, crater_radius);
}

TEST(a_way_home_without_walls_makes_it_bolder_and_lost_runs_warier) {
  RunHistory history = {0};
  run_history_add(&history, 12000, 30000);
  double bold = wisest_speed_after(&history, 18, 3000, 15);
  ck_assert_double_gt(bold, wisest_speed(18, 3000, 15));
  ck_assert_double_eq(wisest_speed_after(&history, 18, 3000, 40), wisest_speed(18, 3000, 40));
  for (int lost = 0; lost < 3; lost++)
    run_history_add(&history, 55000, 30000);
  ck_assert_double_lt(wisest_speed_after(&history, 18, 3000, 15), bold);
}

TEST(only_short_sight_and_large_craters_slow_it_down) {
  ck_assert_double_eq_tol(wisest_speed(60, 0, 30), usual.max_speed, 0.01);
  ck_assert_double_lt(wisest_speed(18, 0, 1), 15);
  ck_assert_double_gt(wisest_speed(18, 1e6, 1), 19);
  ck_assert_double_lt(wisest_speed(18, 50000, 40), wisest_speed(18, 50000, 1) - 1);
}

TEST(it_takes_more_care_when_speed_can_gain_nothing) {
  RunHistory history = {0};
  double usual_s = run_history_death_s(&history, 15000, 30000);
  ck_assert_double_gt(run_history_death_s(&history, 31000, 30000), usual_s);
  run_history_add(&history, 16000, 30000);
  run_history_add(&history, 10000, 30000);
  ck_assert_double_eq(run_history_death_s(&history, 17000, 30000), usual_s);
  run_history_add(&history, 12000, 30000);
  ck_assert_double_eq(run_history_death_s(&history, 15000, 30000), usual_s);
  run_history_add(&history, 11000, 30000);
  ck_assert_double_gt(run_history_death_s(&history, 15000, 30000), usual_s);
}
