#include "common/base/alloc.h"
#include "server/cli/shared_options.h"
#include "server/games/rally/generate.h"
#include "server/maps/map_report.h"
#include "tests/rally/support.h"

static const char *report_of(const Map *map) {
  Text report = {0};
  map_report(map, true, &report);
  return keep(report.data);
}

TEST(a_map_needs_only_its_beacons) {
  const char *report = report_of(play_map_json(square_json("")));
  ASSERT_CONTAINS(report, "\"time_limit_ms\":180000,\"laps\":3");
  ASSERT_CONTAINS(
      report,
      "{\"maxSpeed\":20,\"accel\":6,\"brake\":8,\"turn\":40,\"hardTurn\":110,\"rotAccel\":300}");
  ASSERT_CONTAINS(report, "\"straight_m\":60,\"path_m\":60,\"then_turn_deg\":90");
  ASSERT_CONTAINS(report, "\"warnings\":[]");
}

static const char *const bad_keys[][2] = {
    {"'craters': [{'x': 60, 'y': 0, 'r': 3}],",
     "craters[0]: needs a twin of the same radius at (-60, 0)"},
    {"'craters': [{'x': 60, 'y': 0, 'r': 3}, {'x': -60, 'y': 0, 'r': 4}],", "needs a twin"},
    {"'craters': [{'x': 60, 'y': 0, 'r': 3}], 'boulders': [{'x': -60, 'y': 0, 'r': 3}],",
     "needs a twin"},
    {"'boulders': [{'x': 14, 'y': 30, 'r': 3}, {'x': -14, 'y': -30, 'r': 3}],",
     "boulders[0]: must keep 8 m from the rim of beacons[2], and is 1 m too near"},
    {"'boulders': [{'x': 200, 'y': 0, 'r': 3}, {'x': -200, 'y': 0, 'r': 3}],",
     "lies outside the map"},
    {"'size': 80,", "needs a size of 88 or more"},
    {"'laps': 0,", "laps"},
    {"'timeLimit': 1005,", "multiple of the step"},
    {"'vehicleParams': {'maxSpeed': 61},", "vehicleParams.maxSpeed"},
    {"'vehicleParams': {'frontView': 60},", "unknown key"},
};

TEST_LOOP(a_bad_key_is_named_with_its_cause, COUNT_OF(bad_keys)) {
  ASSERT_CONTAINS(play_map_error(square_json(bad_keys[_i][0])), bad_keys[_i][1]);
}

static const char *const bad_beacons[][2] = {
    {"", "must list 4 or 6 beacons, not 0"},
    {"{},{},{},{},{},{},{},{}", "not 8"},
    {"{'x':-30,'y':-30},{'x':30,'y':-30},{'x':-30,'y':30},{'x':30,'y':30}",
     "beacons[2]: must be at (30, 30), opposite beacons[0]"},
    {"{'x':-20,'y':-30},{'x':20,'y':-30},{'x':20,'y':30},{'x':-20,'y':30}",
     "beacons[1]: is 40 m from beacons[0]"},
    {"{'x':-30,'y':-46},{'x':30,'y':-46},{'x':30,'y':46},{'x':-30,'y':46}",
     "a leg may be at most 90 m"},
};

TEST_LOOP(bad_beacons_are_named_with_their_cause, COUNT_OF(bad_beacons)) {
  ASSERT_CONTAINS(
      play_map_error(formatted("{'game': 'rally', 'beacons': [%s]}", bad_beacons[_i][0])),
      bad_beacons[_i][1]);
}

TEST_LOOP(obstacles_are_limited_together, 2) {
  const char *disc = "{'x': 0, 'y': 0, 'r': 1}";
  const char *more = formatted(",%s", disc);
  const char *error =
      play_map_error(square_json(formatted("'craters': [%s%s], 'boulders': [%s%s],", disc,
                                           repeated(more, 31), disc, repeated(more, 31 + _i))));
  ck_assert_str_eq(error,
                   _i ? "boulders: a map may have 64 craters and boulders together, not 65" : "");
}

/* The wall reaches both edges. Its gaps are 4.8 m or 5.2 m wide, and a rover is 5 m wide. */
TEST_LOOP(check_warns_of_a_beacon_that_cannot_be_reached, 2) {
  double radius = _i ? 9.9 : 10.1;
  Text keys = {0};
  for (int y = -50; y <= 50; y += 25)
    text_format(&keys, "%s{'x': 0, 'y': %d, 'r': %g}", y > -50 ? ", " : "", y, radius);
  const char *report =
      report_of(play_map_json(square_json(formatted("'size': 110, 'boulders': [%s],", keys.data))));
  ASSERT_CONTAINS(report, _i ? "\"warnings\":[]" : "there is no way from beacon 0 to beacon 1");
  text_free(&keys);
}

TEST(check_warns_of_too_little_time) {
  ASSERT_CONTAINS(report_of(play_map_json(square_json("'timeLimit': 20000,"))),
                  "no rover can finish");
}

TEST(every_generated_map_is_legal_and_can_be_lapped) {
  for (const MapStyle *style = rally_styles; style->name; style++) {
    for (int seed = 1; seed <= 100; seed++) {
      const Map *map = play_map(formatted("rally:%s:%d", style->name, seed));
      ASSERT_CONTAINS(report_of(map), "\"warnings\":[]");
      ck_assert_int_ge(course_of(map)->obstacle_count, 2);
      play_free(map);
    }
  }
}

TEST(the_eight_shipped_maps_can_be_lapped) {
  int count = 0;
  for (const char *const *path = paths_matching("maps/rally/*.json"); *path; path++, count++)
    ASSERT_CONTAINS(report_of(play_map(*path)), "\"warnings\":[]");
  ck_assert_int_eq(count, 8);
}

TEST(a_bot_has_20_s_of_cpu_unless_an_option_says_otherwise) {
  BotOptions options = DEFAULT_BOT_OPTIONS;
  const Map *map = play_map("rally/paddock");
  ck_assert(job_launch_options(&options.job, map).limits.cpu_s == 20);
  ck_assert(job_launch_options(&options.job, play_map("rover/plains")).limits.cpu_s == 3600);
  for (int given = 0; given <= 3600; given += 3600) {
    options.job.launch.limits.cpu_s = given;
    ck_assert(job_launch_options(&options.job, map).limits.cpu_s == given);
  }
}
