#include "server/maps/svg.h"
#include "tests/platformer/levels.h"
#include "tests/support/test.h"

#define HALL "P..E|####"

static const char *const refusals[][3] = {
    {"", "...E|####", "there is no start"},
    {"", "P.PE|####", "more than one start"},
    {"", "P...|####", "there is no exit"},
    {"", "P.xE|####", "rows[0]: column 2 starts"},
    {"", "P.TE|####", "the goal is not \"catch\""},
    {"'goal':'catch',", HALL, "there is no target"},
    {"'body_height':300,", "#...|P..E|####", "at the start, a body of 192 by 300"},
    {"'body_width':1025,", HALL, "body_width: must be from 16 to 1024"},
    {"'speed':0,", HALL, "speed: must be from 1 to 1000"},
    {"'jump':1001,", HALL, "jump: must be from 1 to 1000"},
    {"'gravity':1e300,", HALL, "gravity: must be from"},
    {"'gravity':193,", HALL, "is more than jump"},
    {"'sprint_speed':63,", HALL, "is less than speed"},
    {"'time_limit_s':601,", HALL, "time_limit_s: must be from 1 to 600"},
    {"'runs':101,", HALL, "runs: must be from 1 to 100"},
    {"'wrap':true,", "P.....E|#######", "at least 8 columns"},
    {"'doublejump':true,", HALL, "did you mean \"double_jump\""},
    {"'platforms':[{'from':[0,0],'to':[2,0]}],", HALL, "platforms[0].to[0]: must be from 0 to 1"},
    {"'enemies':[{'from':[0],'to':[2,0]}],", HALL, "enemies[0].from: must have 2"},
    {"'enemies':[{'from':[1,0],'to':[2,0],'speed':257}],", HALL, "must be from 1 to 256"},
};

TEST_LOOP(a_bad_map_is_refused_with_its_cause, COUNT_OF(refusals)) {
  ASSERT_CONTAINS(play_map_error(level_json(refusals[_i][0], refusals[_i][1])), refusals[_i][2]);
}

TEST(the_largest_settings_load) {
  const char *settings = "'speed':1000,'jump':1000,'gravity':1000,'time_limit_s':600,'runs':100,"
                         "'body_width':1024,'body_height':1024,'wrap':true,"
                         "'enemies':[{'from':[6,0],'to':[7,0],'speed':256}],";
  ck_assert_str_eq(play_map_error(level_json(settings, ".|.|.|P......E|########")), "");
}

/* A level of the given size that has `count` of `symbol`. */
static const char *refusal_of(const char *settings, int columns, int rows, char symbol, int count) {
  Text text = {0};
  for (int i = 0; i < columns * rows; i++) {
    if (i && i % columns == 0)
      text_add_char(&text, '|');
    text_add_char(&text, (char)(i < 2 ? "PE"[i] : i < 2 + count ? symbol : '.'));
  }
  return play_map_error(level_json(settings, keep(text.data)));
}

TEST(each_limit_of_size_holds_just_below_and_refuses_just_above) {
  ck_assert_str_eq(refusal_of("", 2000, 2, '.', 0), "");
  ASSERT_CONTAINS(refusal_of("", 2001, 2, '.', 0), "the limit is 2000 a side");
  ck_assert_str_eq(refusal_of("", 2, 2000, '.', 0), "");
  ASSERT_CONTAINS(refusal_of("", 2, 2001, '.', 0), "1 to 2000 entries");
  ck_assert_str_eq(refusal_of("", 256, 256, '.', 0), "");
  ASSERT_CONTAINS(refusal_of("", 257, 256, '.', 0), "65536 in all");
  ck_assert_str_eq(refusal_of("", 40, 40, 'o', 500), "");
  ASSERT_CONTAINS(refusal_of("", 40, 40, 'o', 501), "more than 500 coins");
  ck_assert_str_eq(refusal_of("'goal':'collect',", 100, 100, 'o', 100), "");
  ASSERT_CONTAINS(refusal_of("'goal':'collect',", 100, 100, 'o', 101), "at most 100 coins");
  ck_assert_str_eq(refusal_of("", 40, 40, 'e', 256), "");
  ASSERT_CONTAINS(refusal_of("", 40, 40, 'e', 257), "more than 256 platforms and enemies");
}

TEST(spaces_and_short_rows_are_empty) {
  ck_assert_str_eq(level_of(level_map("", "|P  E|##"))->tiles, ".......E##..");
}

TEST(a_marked_enemy_keeps_to_its_floor_and_away_from_the_start) {
  const Level *level = level_of(level_map("", ".|P.....e.....e..E|########...#####"));
  ck_assert_int_eq(level->parts[0].to.x / TILE, 4);
  ck_assert_int_eq(level->parts[1].to.x / TILE, 15);
}

static const char *generated(const char *style, uint64_t seed, const char *setting) {
  Error error;
  Text json = {0};
  StringList settings = {&setting, setting != NULL, 1};
  bool made = map_generate(game_named("platformer", &error), style, seed, &settings, &json, &error);
  keep(json.data);
  return made ? json.data : formatted("%s", error.message);
}

static const char *const styles[] = {"run", "tower", "maze", "platforms", "chase"};

TEST_LOOP(generated_levels_are_solvable_and_follow_their_seed, COUNT_OF(styles)) {
  for (uint64_t seed = 1; seed <= 8; seed++) {
    const char *json = generated(styles[_i], seed, NULL);
    ck_assert_str_eq(json, generated(styles[_i], seed, NULL));
    ck_assert_str_ne(strstr(json, "goal"), strstr(generated(styles[_i], seed + 1, NULL), "goal"));
    ck_assert_int_gt(platformer_prove(play_map_json(json)->data, THOROUGH_PROOF_WORK), 0);
  }
}

TEST(the_generator_takes_settings) {
  ASSERT_CONTAINS(generated("run", 1, "gravity=20"), "\"gravity\": 20,");
  ASSERT_CONTAINS(generated("tower", 1, "jump=40"), "could be solved with these settings");
  ASSERT_CONTAINS(generated("run", 1, "gravty=20"), "did you mean \"gravity\"");
}

TEST(a_wall_that_cannot_be_jumped_has_no_proof) {
  const char *rows = ".|.|..#.|..#.|..#.|..#.|P.#E|####";
  ck_assert_int_eq(platformer_prove(level_map("", rows)->data, THOROUGH_PROOF_WORK), 0);
  ck_assert_int_gt(platformer_prove(level_map("'jump':208,", rows)->data, THOROUGH_PROOF_WORK), 0);
}

TEST(shipped_levels_are_solvable_and_drawn) {
  int count = 0;
  for (const char *const *path = paths_matching("maps/platformer/*.json"); *path; path++, count++) {
    const Map *map = play_map(*path);
    ck_assert_msg(platformer_prove(map->data, THOROUGH_PROOF_WORK), "%s", *path);
    Text svg = {0};
    svg_render_map(map, &svg);
    ASSERT_CONTAINS(svg.data, "#f7f9fc");
    text_free(&svg);
  }
  ck_assert_int_ge(count, 10);
}
