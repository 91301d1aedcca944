/* Loading, checking and generating maps. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/rover/generate.h"
#include "server/games/rover/map.h"
#include "tests/rover/drive.h"
#include "tests/support/shell.h"

#define ONE_RUN "'runs': [{'vehicle': {'x': 30, 'y': 0}}]"

static void play_through(const Map *map) {
  for (int i = 0; i < 2; i++) {
    Drive *drive = drive_start(map, i ? "2008" : "task", 1);
    while (!trial_ended(drive->trial)) {
      text_truncate(&drive->log, 0);
      drive_reply(drive, "a;");
    }
    ck_assert_ptr_null(trial_result(drive->trial, 0)->fault);
  }
}

TEST_NEEDING(the_maps_of_2008_play_but_for_the_one_with_a_typo, 1, SHARED) {
  int played = 0;
  for (const char *const *path = paths_matching(SHARED "rover/maps/*/*.wrld"); *path; path++) {
    if (!strstr(*path, "/hz.wrld")) {
      play_through(play_map(*path));
      played++;
    }
  }
  ck_assert_int_eq(played, 17);
  Finished check = shell_run("syrtis map check " SHARED "rover/maps/community/hz.wrld");
  ck_assert_int_eq(check.status, 1);
  ASSERT_CONTAINS(check.err, "hz.wrld: line 30");
  ASSERT_CONTAINS(check.err, "'{'");
}

TEST(omitted_keys_have_defaults_only_with_a_game_key) {
  Drive *drive = drive_start(drive_map("'runs': [{'vehicle': {'x': 0, 'y': 70}}]"), NULL, 1);
  ck_assert_str_eq(drive->log.data, "G rover lockstep ;"
                                    "I 200.000 200.000 30000 30.000 60.000 20.000 20.0 60.0 ;"
                                    "T 0 -- 0.000 70.000 -90.0 0.000 ;");
  ASSERT_CONTAINS(play_map_error("{" ONE_RUN "}"), "size");
}

static const char *error_of(const char *members) {
  return play_map_error(formatted("{'game': 'rover', %s}", members));
}

TEST(mistakes_are_named) {
  ASSERT_CONTAINS(error_of("'vehicleParams': {'maxSped': 3}, " ONE_RUN), "maxSped");
  ASSERT_CONTAINS(error_of("'vehicleParams': 3, " ONE_RUN), "vehicleParams");
  ASSERT_CONTAINS(error_of("'craters': [{'x': 1, 'y': 2}], " ONE_RUN), "craters[0]");
  ASSERT_CONTAINS(error_of("'runs': []"), "runs");
  ASSERT_CONTAINS(error_of("'runs': [{'vehicle': {'x': 9, 'y': 9},"
                           " 'enemies': [{'x': 1, 'y': 1, 'ai': 'persue'}]}]"),
                  "pursue");
}

static const struct {
  const char *members, *within, *beyond;
} ranges[] = {
    {"'size': %s", "1", "0.99"},
    {"'size': %s", "1e7", "10000001"},
    {"'timeLimit': %s", "0", "-1"},
    {"'timeLimit': %s", "86400000", "86400001"},
    {"'vehicleParams': {'maxSpeed': %s}", "0.001", "0"},
    {"'vehicleParams': {'accel': %s}", "1e6", "1000001"},
    {"'martianParams': {'maxSpeed': %s}", "0", "-1"},
    {"'boulders': [{'x': 0, 'y': 0, 'r': %s}]", "0", "-0.1"},
    {"'craters': [{'x': %s, 'y': 0, 'r': 1}]", "-1e7", "-10000001"},
};

TEST_LOOP(numbers_have_limits, COUNT_OF(ranges)) {
  const char *members = formatted("%s, " ONE_RUN, ranges[_i].members);
  ck_assert_str_eq(error_of(formatted(members, ranges[_i].within)), "");
  ck_assert_str_ne(error_of(formatted(members, ranges[_i].beyond)), "");
}

static const struct {
  const char *members, *item;
  int most;
} lists[] = {
    {"'runs': [%s]", "{'vehicle':{'x':9,'y':9}}", ROVER_RUN_LIMIT},
    {"'runs': [{'vehicle':{'x':9,'y':9}, 'enemies': [%s]}]", "{'x':1,'y':1}", ROVER_MARTIAN_LIMIT},
    {"'craters': [%s], " ONE_RUN, "{'x':1,'y':1,'r':1}", ROVER_DISC_LIMIT},
};

TEST_LOOP(lists_have_limits, COUNT_OF(lists)) {
  Text items = {0};
  for (int i = 0; i < lists[_i].most; i++) {
    text_add(&items, i ? "," : "");
    text_add(&items, lists[_i].item);
  }
  ck_assert_str_eq(error_of(formatted(lists[_i].members, items.data)), "");
  text_format(&items, ",%s", lists[_i].item);
  ASSERT_CONTAINS(error_of(formatted(lists[_i].members, items.data)),
                  formatted("%d", lists[_i].most));
  text_free(&items);
}

static void add_odd_members(Text *json, Random *random, const char *keys) {
  static const char *const numbers[] = {"0", "0.001", "0.5", "1", "5", "40", "1000", "1e6"};
  Span rest = span_of(keys);
  for (Span key = span_word(&rest); key.length; key = span_word(&rest))
    text_format(json, "'%.*s': %s%s", (int)key.length, key.data,
                numbers[random_between(random, span_is(key, "maxSpeed"), COUNT_OF(numbers) - 1)],
                rest.length ? ", " : "");
}

/* The messages must stay such as a bot accepts: finite, and within range. */
TEST(absurd_numbers_give_a_sane_game) {
  const char *vehicle = "maxSpeed accel brake turn hardTurn rotAccel frontView rearView";
  const char *parts[][2] = {{"'vehicleParams': {", vehicle},
                            {"}, 'martianParams': {", vehicle},
                            {"}, 'boulders': [{", "x y r"},
                            {"}, {", "x y r"},
                            {"}], 'craters': [{", "x y r"},
                            {"}], 'runs': [{'vehicle': {", "x y dir"},
                            {"}, 'enemies': [{'ai': 'guard', ", "x y dir speed view"},
                            {"}, {'ai': 'pursue', ", "x y dir speed view"}};
  Random random = random_seeded(1, 0);
  for (int i = 0; i < 600; i++) {
    Text json = {0};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
      text_add(&json, parts[part][0]);
      add_odd_members(&json, &random, parts[part][1]);
    }
    const Map *map = drive_map("'size': 1e%d, 'timeLimit': 1000, %s}]}]", i % 8, json.data);
    play_through(map);
    cJSON *report = cJSON_CreateObject();
    map->game->describe(map->data, report);
    cJSON_Delete(report);
    text_free(&json);
  }
}

TEST(a_check_warns_of_runs_that_cannot_be_won) {
  const char *path = scratch_file(
      "odd.json",
      "{\"game\": \"rover\", \"timeLimit\": 5000,"
      " \"craters\": [{\"x\": 50, \"y\": 0, \"r\": 2},"
      " {\"x\": -80, \"y\": -80, \"r\": 21}],"
      " \"runs\": [{\"vehicle\": {\"x\": 50, \"y\": 0}},"
      " {\"vehicle\": {\"x\": 0, \"y\": 90}}, {\"vehicle\": {\"x\": -99, \"y\": -99}}]}");
  Finished check = shell_run("syrtis map check %s", path);
  ck_assert_int_eq(check.status, 0);
  ASSERT_CONTAINS(check.out, "run 1 starts in a crater");
  ASSERT_CONTAINS(check.out, "run 2 cannot get home within the time limit");
  ASSERT_CONTAINS(check.out, "run 3 has no way home");
}

/* Floods a lattice from home, along lines that the rover could drive. */
static void assert_starts_reach_home(const RoverMap *map) {
  const RoverMargins margins = {.home = -INFINITY, .boulder = ROVER_RADIUS};
  const double spacing = 0.7;
  int half = (int)((map->size / 2 - ROVER_RADIUS) / spacing);
  int side = 2 * half + 1;
  bool *reached = NEW(bool, (size_t)(side * side));
  int *queue = NEW(int, (size_t)(side * side));
  int count = 0;
  reached[queue[count++] = half * side + half] = true;
  for (int i = 0; i < count; i++) {
    int x = queue[i] % side - half;
    int y = queue[i] / side - half;
    for (int way = 0; way < 9; way++) {
      int next_x = x + way % 3 - 1;
      int next_y = y + way / 3 - 1;
      int next = (next_y + half) * side + next_x + half;
      if (abs(next_x) <= half && abs(next_y) <= half && !reached[next] &&
          !rover_terrain_cast(&map->terrain, (Vec){x * spacing, y * spacing},
                              (Vec){next_x * spacing, next_y * spacing}, &margins)
               .disc)
        reached[queue[count++] = next] = true;
    }
  }
  for (const RoverRun *run = map->runs; run < map->runs + map->run_count; run++)
    ck_assert(reached[(lround(run->start.y / spacing) + half) * side +
                      lround(run->start.x / spacing) + half]);
  free(reached);
  free(queue);
}

TEST(home_can_be_reached_on_generated_maps) {
  for (const MapStyle *style = rover_styles; style->name; style++)
    for (int seed = 1; seed <= 3; seed++)
      assert_starts_reach_home(play_map(formatted("rover:%s:%d", style->name, seed))->data);
}

TEST_LOOP(a_lattice_has_one_gap_and_four_or_six_neighbours, 6) {
  const char *style = _i % 2 ? "hex-lattice" : "square-lattice";
  const RoverMap *map = play_map(formatted("rover:%s:%d", style, _i))->data;
  const RoverDisc *end = map->terrain.discs + map->terrain.count;
  int most_neighbours = 0;
  for (const RoverDisc *disc = map->terrain.discs + 1; disc < end; disc++) {
    int neighbours = 0;
    for (const RoverDisc *other = map->terrain.discs + 1; other < end; other++) {
      double gap = vec_distance(disc->centre, other->centre) - disc->radius - other->radius;
      if (other != disc && gap < 0.998)
        ck_abort_msg("a gap of %f m", gap);
      neighbours += other != disc && gap < 1.502;
    }
    most_neighbours = (int)greater(most_neighbours, neighbours);
  }
  ck_assert_int_eq(most_neighbours, _i % 2 ? 6 : 4);
}

TEST(the_hard_styles_have_their_vehicles) {
  const RoverMap *foggy = play_map("rover:foggy-rings:1")->data;
  const RoverMap *slow = play_map("rover:slow-rings:1")->data;
  const RoverMap *pack = play_map("rover:pack:1")->data;
  ck_assert_double_le(foggy->rover.front_view, 26);
  ck_assert_double_le(slow->rover.hard_turn, 35);
  ck_assert_uint_eq(pack->runs->enemy_count, 45);
  ck_assert_double_ge(pack->martian.max_speed, 1.2 * pack->rover.max_speed);
  ck_assert_double_ge(pack->martian.hard_turn, 1.4 * pack->rover.hard_turn);
}

TEST(a_match_shows_scores_as_multiples_of_path) {
  const char *two = scratch_file(
      "two.json", "{\"game\": \"rover\", \"size\": 300, \"runs\": ["
                  "{\"vehicle\": {\"x\": 105, \"y\": 0}}, {\"vehicle\": {\"x\": 55, \"y\": 0}}]}");
  const char *shut =
      scratch_file("shut.json", "{\"game\": \"rover\", \"timeLimit\": 500,"
                                " \"craters\": [{\"x\": -80, \"y\": -80, \"r\": 21}], \"runs\": "
                                "[{\"vehicle\": {\"x\": -99, \"y\": -99}}]}");
  const char *match = "syrtis match --lockstep --bot champion";
  const char *both = shell_run("%s %s %s | tr -s ' '", match, two, shut).out;
  ASSERT_CONTAINS(both, "score x Path runs");
  ASSERT_CONTAINS(both, " 1.001 2 home");
  ASSERT_CONTAINS(both, " - timeout");
  ASSERT_CONTAINS(both, " - 2 of 3 succeeded");
  ASSERT_CONTAINS(shell_run("%s --run 2 %s | tr -s ' '", match, two).out,
                  " 1.001 1 of 1 succeeded");
  ck_assert(!strstr(shell_run("%s tictactoe:all:1", match).out, "Path"));
}

TEST(the_shipped_maps_are_sound) {
  int count = 0;
  for (const char *const *path = paths_matching("maps/rover/*.json"); *path; path++, count++) {
    assert_starts_reach_home(play_map(*path)->data);
    ASSERT_CONTAINS(shell_run("syrtis map check %s", *path).out, "warnings: none");
  }
  ck_assert_int_ge(count, 10);
}

TEST(the_generator_follows_its_seed_and_settings) {
  const char *command = "syrtis map generate rover --style swarm --set vehicle=short-sighted"
                        " --set size=150 --set runs=2 --set martians=45 --seed";
  const char *json = shell_run("%s 3", command).out;
  ck_assert(!strcmp(json, shell_run("%s 3", command).out));
  ck_assert(strcmp(json, shell_run("%s 4", command).out) != 0);
  const RoverMap *map = play_map(scratch_file("swarm.json", json))->data;
  ck_assert(map->size == 150 && map->run_count == 2 && map->runs[1].enemy_count == 45);
  ck_assert_double_lt(map->rover.front_view, 30);
  ASSERT_CONTAINS(shell_run("syrtis map generate rover --set size=801").err, "800");
}
