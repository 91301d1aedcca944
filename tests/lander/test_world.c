#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/games/lander/messages.h"
#include "server/games/lander/map.h"
#include "server/maps/svg.h"
#include "tests/lander/cases.h"
#include "tests/support/test.h"

#define LEVEL "'ground': [[0, 0], [1000, 0]]"
#define ALOFT "'start': {'x': 500, 'y': 1000}"

static const char *map_json(const char *rocket, const char *rest) {
  return formatted("{'game': 'lander', 'gravity': 2, 'rocket': {'fuel': 100, 'thrust': 600, "
                   "'fuel_flow': 10, 'dry_mass': 100 %s}, %s}",
                   rocket, rest);
}

static Trial *start(const char *rocket, const char *rest) {
  return play_start(play_map_json(map_json(rocket, rest)), NULL, 1);
}

static LanderTelemetry fly(Trial *trial, const char *commands, int steps) {
  play_send(trial, 0, commands);
  for (int i = 0; i < steps; i++) {
    play_read(trial, 0);
    play_send(trial, 0, "ok;");
  }
  Span message = span_of(play_read(trial, 0));
  ck_assert(span_is(span_word(&message), "T"));
  LanderTelemetry telemetry;
  Error error;
  ck_assert(lander_read_telemetry(message, &telemetry, &error));
  return telemetry;
}

static const RunResult *fall(Trial *trial) {
  while (!trial_ended(trial))
    play_send(trial, 0, "ok;");
  return only_run(trial);
}

TEST(falling_mass_follows_the_rocket_equation) {
  LanderState state = fly(start(", 'fuel_mass': 1", LEVEL "," ALOFT), "burn;", 80).state;
  ck_assert_double_eq_tol(state.fuel, 20, 1e-4);
  ck_assert_double_eq_tol(state.velocity.y, 60 * log(200.0 / 120) - 2 * 8, 1e-3);
}

TEST(drag_gives_a_terminal_speed_and_carries_the_wind) {
  Trial *trial = start(", 'drag': 1", LEVEL ", 'wind': {'speed': 3}," ALOFT);
  LanderState state = fly(trial, "", 600).state;
  ck_assert_double_eq_tol(state.velocity.y, -sqrt(200), 0.01);
  ck_assert_double_eq_tol(state.velocity.x, 3, 0.01);
}

TEST(an_orbit_keeps_its_energy_and_momentum) {
  Trial *trial = start("", LEVEL ", 'radius': 1000, 'start': {'x': 0, 'y': 500, 'vx': 39}");
  LanderState state = fly(trial, "", 4000).state;
  double radius = 1000 + state.position.y;
  ck_assert(fabs(radius - 1500) > 20 && state.position.x >= 0 && state.position.x < 6284);
  ck_assert_double_eq_tol(radius * state.velocity.x, 1500 * 39, 1);
  ck_assert_double_eq_tol(vec_dot(state.velocity, state.velocity) / 2 - 2e6 / radius,
                          39 * 39 / 2.0 - 2e6 / 1500, 0.01);
}

TEST(controls_move_at_their_rates) {
  Trial *trial = start(", 'turn_rate': 20, 'turn_lag': 0.3, 'power_rate': 2", LEVEL "," ALOFT);
  LanderControls controls = fly(trial, "set 10 1;", 1).state.controls;
  ck_assert(controls.tilt == 2 && controls.power == 0.2);
  controls = fly(trial, "set 6 1;", 1).state.controls;
  ck_assert(controls.tilt == 3 && controls.power == 0.4);
}

TEST(keys_steer_and_a_tap_counts) {
  Trial *trial = start(", 'turn_rate': 20", LEVEL "," ALOFT);
  ck_assert_double_eq(fly(trial, "left;", 3).state.controls.tilt, 6);
  ck_assert_double_eq(fly(trial, "steady;", 3).state.controls.tilt, 6);
  ck_assert_double_eq(fly(trial, "right;steady;", 3).state.controls.tilt, 4);
  ck_assert_double_eq(fly(trial, "upright;", 3).state.controls.tilt, 0);
  ck_assert_double_eq(fly(trial, "more;more;more;less;", 1).state.controls.power, 0.5);
  ck_assert_double_eq(fly(trial, "cut;", 1).state.controls.power, 0);
}

TEST(a_plan_runs_on_the_clock) {
  Trial *trial = start("", LEVEL "," ALOFT);
  ck_assert_double_eq(fly(trial, "plan 100 1 0 2 0 3 0;", 1).asked.tilt, 0);
  ck_assert_double_eq(fly(trial, "", 2).asked.tilt, 2);
  ck_assert_double_eq(fly(trial, "", 3).asked.tilt, 3);
  LanderTelemetry late = fly(trial, "plan 400 7 0 8 0 9 0 10 0;", 1);
  ck_assert(late.asked.tilt == 9 && late.late_steps == 2);
}

TEST(a_command_sent_in_the_countdown_counts) {
  const Map *map = play_map_json(map_json("", LEVEL "," ALOFT));
  Trial *trial = trial_create(&(TrialSetup){.map = map, .rules = map->game->rules});
  trial_start(trial);
  trial_receive(trial, 0, span_of("burn;"));
  trial_advance(trial, map->game->pause_ms + 100);
  ASSERT_CONTAINS(text_string(trial_output(trial, 0)), "T 100 500 1000.02 0 0.4 99 0 1 0 1 0 ;");
  trial_free(trial);
}

TEST(illegal_commands_name_their_cause) {
  Text longest = {0};
  text_add(&longest, "plan 0");
  for (int i = 0; i < LANDER_PLAN_LIMIT; i++)
    text_add(&longest, " 0 1");
  ck_assert_double_eq(
      fly(start("", LEVEL "," ALOFT), formatted("%s;", longest.data), 1).asked.power, 1);
  const char *const cases[][2] = {{"jump", "the commands are"},
                                  {"set 0", "a tilt and a power"},
                                  {"set nan 0", "a tilt and a power"},
                                  {"set 0 1 2", "more after"},
                                  {"set 0 -0.1", "power is out"},
                                  {"plan 50 0 1", "time of a step"},
                                  {formatted("%s 0 1", longest.data), "at most 32"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Trial *trial = start("", LEVEL "," ALOFT);
    play_send(trial, 0, formatted("%s;ok;", cases[i][0]));
    ASSERT_CONTAINS(only_run(trial)->reason, cases[i][1]);
  }
  text_free(&longest);
}

TEST(contact_is_tested_along_the_whole_step) {
  const RunResult *run = fall(start("", "'ground': [[0, 0], [500, 0], [501, 900], [502, 0], "
                                        "[2000, 0]], 'start': {'x': 30, 'y': 800, 'vx': 900}"));
  ck_assert_str_eq(run->outcome, "crashed");
  ck_assert_double_eq_tol(run_detail(run, "distance"), 471, 1);
}

TEST(a_level_roof_is_no_pad) {
  const char *cave = "'ground': [[0, 300], [600, 300], [600, 200], [100, 200], [100, 0], [900, 0]],"
                     "'start': {'x': 300, 'y': 199, 'vy': 3}";
  ck_assert_str_eq(fall(start("", cave))->outcome, "crashed");
}

TEST(scores_follow_the_goal) {
  const char *low = LEVEL ", 'start': {'x': 500, 'y': 1, 'vx': -1.5, 'power': 0.1}";
  const RunResult *fuel = fall(start("", low));
  ck_assert(fuel->success && fabs(fuel->score - 1.2) < 1e-9);
  const RunResult *soonest = fall(start("", formatted("'goal': 'soonest', %s", low)));
  ck_assert_double_eq_tol(soonest->score, 1.5 * sqrt(2 / 1.4), 0.01);
  const RunResult *off_pad =
      fall(start("", formatted("'pads': [{'left': 0, 'right': 400, 'y': 0}], %s", low)));
  ck_assert(!strcmp(off_pad->outcome, "crashed") && off_pad->score == 200);
  ck_assert_str_eq(fall(start("", LEVEL "," ALOFT))->outcome, "too_fast");
  ck_assert_str_eq(fall(start("", LEVEL ", 'time_limit_ms': 900," ALOFT))->outcome, "timeout");
}

TEST(physics_is_told_only_where_disclosed) {
  ck_assert(!strstr(play_read(start("", LEVEL "," ALOFT), 0), "physics"));
  ASSERT_CONTAINS(play_read(start("", LEVEL ", 'disclose': true," ALOFT), 0),
                  "pads 1 0 1000 0 physics 600 100 0 10 45 0 100000 0 0 ;");
}

TEST(wrong_maps_name_the_cause) {
  const char *const cases[][2] = {
      {"'ground': [[0, 0], [1000, 5]]," ALOFT, "no level stretch"},
      {"'ground': [[1000, 0], [0, 0]]," ALOFT, "left to right"},
      {"'ground': [[0, 0], [600, 0], [300, 90], [400, -50], [900, 0]]," ALOFT, "crosses itself"},
      {"'ground': [[0, 0], [1e300, 0]]," ALOFT, "ground[1][0]"},
      {"'ground': [[0, 0], [5]]," ALOFT, "ground[1]"},
      {LEVEL ", 'start': {'x': 500, 'y': -1}", "not above the ground"},
      {LEVEL ", 'start': {'x': 1500, 'y': 10}", "outside the bounds"},
      {LEVEL ", 'pads': [{'left': 0, 'right': 9, 'y': 1}]," ALOFT, "level ground"},
      {LEVEL ", 'whole_numbers': true," ALOFT, "disclose"},
      {LEVEL ", 'time_limit_ms': 10000001," ALOFT, "time_limit_ms"},
      {LEVEL ", 'radius': 100," ALOFT, "ground[1][0]"},
      {LEVEL ", 'step_ms': 9," ALOFT, "step_ms"},
      {LEVEL ", 'step_ms': 2001," ALOFT, "step_ms"},
      {LEVEL ", 'wind': {'gusts': 3}," ALOFT, "gusts"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    ASSERT_CONTAINS(play_map_error(map_json("", cases[i][0])), cases[i][1]);
  ck_assert_str_eq(play_map_error(map_json("", LEVEL ", 'time_limit_ms': 1e7," ALOFT)), "");
  ASSERT_CONTAINS(play_map_error(map_json(", 'drag': 1", LEVEL ", 'step_ms': 2000," ALOFT)),
                  "too strong");
  ck_assert_str_eq(play_map_error(map_json("", LEVEL ", 'step_ms': 10," ALOFT)), "");
  ck_assert_str_eq(play_map_error(map_json("", LEVEL ", 'step_ms': 2000," ALOFT)), "");
}

TEST_LOOP(places_and_speeds_are_limited, 2) {
  const char *far = formatted("'ground': [[0, 0], [%d, 0]]," ALOFT, 100000000 + _i);
  const char *fast = formatted(LEVEL ", 'start': {'x': 5, 'y': 5, 'vx': %d}", 100000 + _i);
  ck_assert_int_eq(*play_map_error(map_json("", far)) != 0, _i);
  ck_assert_int_eq(*play_map_error(map_json("", fast)) != 0, _i);
}

TEST(ground_points_are_limited) {
  Text ground = {0};
  for (int i = 0; i < LANDER_POINT_LIMIT; i++)
    text_format(&ground, "%s[%d, 0]", i ? "," : "", i);
  ck_assert_str_eq(play_map_error(map_json("", formatted("'ground': [%s]," ALOFT, ground.data))),
                   "");
  ASSERT_CONTAINS(
      play_map_error(map_json("", formatted("'ground': [%s, [2000, 0]]," ALOFT, ground.data))),
      "2000");
  text_free(&ground);
}

TEST(the_tree_finds_the_contact_that_a_full_search_does) {
  const LanderGround *ground = &((LanderMap *)play_map("lander:caves:3")->data)->mission.ground;
  Random random = random_seeded(1, 0);
  for (int i = 0; i < 2000; i++) {
    Vec ends[2];
    for (int end = 0; end < 2; end++)
      ends[end] = (Vec){random_uniform(&random, 1, 4999), random_uniform(&random, 0, 2000)};
    double first = INFINITY, fraction;
    int crossings = 0;
    for (size_t edge = 0; edge + 1 < ground->count; edge++)
      if (lander_ground_crosses(ground, edge, ends[0], ends[1], &fraction)) {
        first = lesser(first, fraction);
        crossings++;
      }
    LanderContact contact;
    lander_ground_contact(ground, ends[0], ends[1], &contact);
    ck_assert(contact.fraction == first);
    ck_assert_int_eq(lander_ground_is_open(ground, ends[0]) !=
                         lander_ground_is_open(ground, ends[1]),
                     crossings % 2);
  }
}

TEST_LOOP(generated_maps_load_and_are_drawn, 5) {
  for (int seed = 1; seed <= 200; seed++)
    play_free(play_map(formatted("lander:%s:%d", lander_styles[_i].name, seed)));
  Text picture = {0};
  svg_render_map(play_map(formatted("lander:%s:1", lander_styles[_i].name)), &picture);
  ck_assert(strstr(picture.data, "#7dffc4") && !strstr(picture.data, "nan"));
  text_free(&picture);
}
