#include "tests/platformer/exhaustive.h"
#include "tests/platformer/odd_levels.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static Trial *win_every_run(const Map *map, const char *strategy) {
  Trial *trial = play_strategy(map, strategy, NULL, 1);
  ck_assert_msg(runs_won(trial) == map->facts.runs, "%s won %d runs of %s", strategy,
                runs_won(trial), map->name);
  return trial;
}

static const char *const still_levels[] = {
    "platformer:run:9",    "platformer:run:10", "platformer:tower:4", "platformer:tower:9",
    "platformer:tower:12", "platformer:maze:3", "platformer:maze:5",  "platformer:maze:9",
};

TEST_LOOP(the_champion_equals_exhaustive_search_from_the_second_run, COUNT_OF(still_levels)) {
  const Map *map = play_map(still_levels[_i]);
  Trial *trial = win_every_run(map, "champion");
  int fewest = exhaustive_frames(map->data, run_frames(trial, 1), INT64_MAX);
  ck_assert_int_eq(run_frames(trial, 1), fewest);
  ck_assert_int_eq(run_frames(trial, 2), fewest);
}

TEST(the_champion_times_moving_parts) {
  const Map *map = level_map("'platforms':[{'from':[14,5],'to':[4,5],'width':2}],",
                             ".|.|.|.|P..................e....E|###..............########");
  int frames = run_frames(win_every_run(map, "champion"), 1);
  ck_assert_int_eq(frames, exhaustive_frames(map->data, frames, INT64_MAX));
}

#define SKY ".|.|.|.|.|.|.|.|"

/* Each needs the move that its settings allow, or hides the constants at first. */
static const char *const feats[][2] = {
    {"", SKY "P........E|##......##"},
    {"'sprint_speed':128,'acceleration':16,", SKY "P...............E|#####..........##"},
    {"'double_jump':true,", SKY "P...........E|##.........##"},
    {"'variable_jump':true,", "^^^^^^^^^|.........|.........|.........|P..^....E|#########"},
    {"", SKY ".....E|.....#|......|......|.....P|.....#"},
    {"'jump':256,",
     ".......E|.......#|.......#|.......#|.......#|.......#|#####..#|P......#|########"},
    {"'speed':90,'acceleration':9,", SKY "P.....E|#..#..#"},
    {"'speed':30,'gravity':7,'jump':101,'body_width':100,", SKY "P.....E|##...##"},
    {"'platforms':[{'from':[0,9],'to':[9,9]}],", SKY ".P...........E|............##"},
    {"'enemies':[{'from':[6,8],'to':[0,8]}],", SKY ".P...........E|##############"},
    {"'speed':52,'jump':140,'enemies':[{'from':[5,8],'to':[0,8],'speed':48}],",
     SKY ".P...........E|##############"},
    {"'gravity':34,'jump':240,",
     "^^^..........|.............|.............|.............|P...........E|#######...###"},
    {"'goal':'collect',",
     SKY "oP......o|###.#####|###.#####|###.#####|###.#####|###.#####|###o...E#|#########"},
};

TEST_LOOP(the_champion_manages_it_in_the_first_run, COUNT_OF(feats)) {
  win_every_run(level_map(formatted("'runs':1,%s", feats[_i][0]), feats[_i][1]), "champion");
}

/* 93 starts under a hazard; 63 and 179 have too little floor to show the top speed. */
static const int cramped_seeds[] = {63, 93, 179};

TEST_LOOP(the_champion_wins_where_measuring_is_hard, COUNT_OF(cramped_seeds)) {
  win_every_run(scattered_map(cramped_seeds[_i]), "champion");
}

TEST(the_champion_finds_a_jump_that_its_distance_map_rules_out) {
  ck_assert_int_le(run_frames(win_every_run(scattered_map(16), "champion"), 1), 56);
}

/* The short fall is over before a second reply could come. */
static const char *const fatal_falls[] = {"P|.|.|.|.|.|.|.............E|^^^####^^^####",
                                          ".|.|.|P|.|.............E|^^#####^^^####"};

TEST_LOOP(a_start_that_latency_makes_fatal_is_planned_ahead_for_the_second_run,
          COUNT_OF(fatal_falls)) {
  const Map *map = level_map("'speed':45,'gravity':10,'jump':150,", fatal_falls[_i]);
  Bout bout = {.setup = {.map = map, .lockstep = true, .latency_ms = 100, .labels = {"champion"}}};
  const Trial *trial = play_bout(&bout);
  ck_assert(trial_result(trial, 0)->runs[1].success);
  ck_assert(trial_result(trial, 0)->runs[2].success);
}

TEST(grid_drops_through_ledges) {
  win_every_run(level_map("'time_limit_s':10,", SKY "P....|=====|.|.|=====|.|....E|#####"), "grid");
}

TEST(grid_takes_a_coin_that_only_its_head_can_reach) {
  win_every_run(level_map("'time_limit_s':10,'goal':'collect',", SKY "..o|.|.|.|.|P...E|#####"),
                "grid");
}

TEST(grid_takes_no_second_jump) {
  const Map *map = level_map(formatted("'time_limit_s':10,%s", feats[2][0]), feats[2][1]);
  ck_assert_int_eq(runs_won(play_strategy(map, "grid", NULL, 1)), 0);
}

TEST(the_champion_wins_every_shipped_level_at_the_first_try) {
  for (const char *const *path = paths_matching("maps/platformer/*.json"); *path; path++) {
    Map once = *play_map(*path);
    PlatformerMap *data = once.data;
    once.facts.runs = data->runs = 1;
    play_free(win_every_run(&once, "champion"));
  }
}

TEST_NEEDING(the_champion_wins_the_mario_and_kid_icarus_levels_at_the_first_try, 1, SHARED) {
  static const char *const formats[] = {"smb", "kid-icarus"};
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    for (const char *const *path = paths_matching(formatted(SHARED_LEVELS "%s/*.txt", formats[i]));
         *path; path++)
      win_every_run(import_file(formats[i], *path, "runs=1"), "champion");
}

TEST_NEEDING(grid_crosses_shinyamas_level, SHINYAMA_TRIPS, SHARED) {
  win_every_run(shinyama_map(_i), "grid");
}

static const char *const varied_levels[] = {
    "platformer:tower:4",     "platformer:maze:4",  "platformer:maze:1",
    "platformer:platforms:3", "platformer:chase:4",
};

TEST_LOOP(grid_climbs_collects_rides_and_chases, COUNT_OF(varied_levels)) {
  win_every_run(play_map(varied_levels[_i]), "grid");
}

TEST_LOOP(late_replies_cost_time_but_never_a_run, 2 * COUNT_OF(varied_levels)) {
  Stalling stalling = {.strategy = _i % 2 ? "grid" : "champion", .longest_stall = 30};
  const char *name = varied_levels[_i / 2];
  Trial *trial = play_stalling(play_map(name), &stalling);
  int won = runs_won(trial);
  trial_free(trial);
  ck_assert_msg(won == 3, "%s won %d runs of %s", stalling.strategy, won, name);
  ck_assert_int_gt(stalling.late_plans, 0);
}

TEST(with_latency_later_runs_are_as_fast_as_without) {
  const Map *map = play_map("platformer:tower:9");
  Bout bout = {.setup = {.map = map, .lockstep = true, .latency_ms = 130, .labels = {"champion"}}};
  Trial *delayed = play_bout(&bout);
  ck_assert_int_eq(runs_won(delayed), 3);
  ck_assert_int_eq(run_frames(delayed, 1), run_frames(win_every_run(map, "champion"), 1));
}

static void count_lines(void *count, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  *(int *)count += event->kind == TRIAL_RECEIVED && !strncmp(event->text.data, "D line ", 7);
}

static const char *const strategies[] = {"champion", "grid"};

TEST_LOOP(plans_are_drawn_only_when_that_is_wanted, 4) {
  int lines = 0;
  Bout bout = {.setup = {.map = play_map("platformer:maze:4"),
                         .lockstep = true,
                         .labels = {strategies[_i / 2]}},
               .drawing = _i % 2,
               .observer = count_lines,
               .context = &lines};
  play_free(play_bout(&bout));
  ck_assert_int_eq(lines > 0, bout.drawing);
}

#define GREETING "G platformer lockstep ;I 4 2 192 256 exit 0 1 99 ...E #### ;"

static const char *const nonsense[][2] = {
    {"G platformer lockstep ;T 0 0 0 256 0 0 ground . ;", "before the level"},
    {"G platformer lockstep ;I 4 2 192 256 exit 0 1 99 ...E ### ;", "row 2"},
    {"G platformer lockstep ;I 2000 2000 192 256 exit 0 1 99 ;", "the limit is"},
    {GREETING "I 4 2 192 256 exit 0 1 99 ...E #### ;", "twice"},
    {GREETING "T 0 0 0 0 0 0 ground . ;", "malformed telemetry"},
    {GREETING "T 0 0 0 256 0 0 ground . t 0 256 192 ;", "malformed telemetry"},
    {GREETING "T 0 5 0 256 0 0 ground . ;", "does not follow"},
    {GREETING "A 1 ;", "malformed receipt"},
};

TEST_LOOP(nonsense_from_a_server_gets_a_clear_error, 2 * COUNT_OF(nonsense)) {
  Player player = {.strategy_name = strategies[_i % 2]};
  Error error;
  ck_assert(!player_receive(&player, span_of(nonsense[_i / 2][0]), &error));
  ASSERT_CONTAINS(error.message, nonsense[_i / 2][1]);
  player_free(&player);
}

TEST_LOOP(an_imported_level_is_won_over_sockets, 2) {
  const char *rows =
      scratch_file("level.txt", "------------\n------------\n--------E---\nXXXXX--XXXXX\n");
  Finished match = shell_run(
      "syrtis map import --from smb %s > %s && syrtis match --bot champion --json %s %s", rows,
      scratch_path("m.json"), _i ? "--speed 10" : "--lockstep", scratch_path("m.json"));
  ck_assert_int_eq(match.status, 0);
  ASSERT_CONTAINS(match.out, "\"success\":true");
  ck_assert_ptr_null(strstr(match.out, "\"success\":false"));
}
