#include "common/games/platformer/search_problem.h"
#include "tests/platformer/levels.h"
#include "tests/support/test.h"

typedef struct Walk {
  const Level *level;
  Attempt at;
  int highest;
} Walk;

static Walk walk_on(const char *settings, const char *rows) {
  const Map *map = level_map(settings, rows);
  return (Walk){level_of(map), first_attempt(map->data), 0};
}

static const Body *hold(Walk *walk, Keys keys, int frames) {
  while (frames-- && platformer_play_frame(walk->level, &walk->at, keys))
    walk->highest = most_of(walk->highest, walk->at.body.y);
  return &walk->at.body;
}

#define SKY "E|.|.|.|.|.|.|.|.|.|.|.|"
#define FIELD SKY "P...........|############"

TEST(the_usual_jump_is_shinyamas) {
  Walk walk = walk_on("", FIELD);
  hold(&walk, KEY_JUMP | KEY_RIGHT, 1);
  ck_assert_int_eq(hold(&walk, KEY_RIGHT, 23)->stance, STANCE_AIR);
  ck_assert_int_eq(hold(&walk, KEY_RIGHT, 1)->stance, STANCE_GROUND);
  ck_assert_int_eq(walk.highest - TILE, 4.875 * TILE);
  ck_assert_int_eq(walk.at.body.x, 6.25 * TILE);
}

TEST(letting_go_ends_a_variable_jump) {
  Walk walk = walk_on("'variable_jump':true,", FIELD);
  hold(&walk, KEY_JUMP, 2);
  hold(&walk, 0, 20);
  ck_assert_int_eq(walk.highest, TILE + 192 + 176);
}

TEST(a_second_jump_needs_a_fresh_press_and_comes_once) {
  Walk walk = walk_on("'double_jump':true,", FIELD);
  ck_assert_int_eq(hold(&walk, KEY_JUMP, 3)->vy, 192 - 3 * 16);
  hold(&walk, 0, 1);
  ck_assert_int_eq(hold(&walk, KEY_JUMP, 1)->vy, 176);
  hold(&walk, 0, 1);
  ck_assert_int_eq(hold(&walk, KEY_JUMP, 1)->vy, 144);
}

TEST(inertia_limits_each_change_of_speed) {
  Walk walk = walk_on("'acceleration':24,'sprint_speed':100,", FIELD);
  ck_assert_int_eq(hold(&walk, KEY_RIGHT, 4)->x, 24 + 48 + 64 + 64);
  ck_assert_int_eq(hold(&walk, KEY_RIGHT | KEY_SPRINT, 3)->vx, 100);
  ck_assert_int_eq(hold(&walk, KEY_LEFT, 1)->vx, 76);
  ck_assert_int_eq(hold(&walk, KEY_LEFT | KEY_RIGHT, 4)->vx, 0);
}

TEST(a_ledge_is_jumped_through_stood_on_and_dropped_through) {
  Walk walk = walk_on("", SKY "=|.|P|#");
  hold(&walk, KEY_JUMP, 1);
  ck_assert_int_eq(hold(&walk, 0, 40)->y, 4 * TILE);
  hold(&walk, KEY_DOWN, 2);
  ck_assert_int_eq(hold(&walk, 0, 40)->y, TILE);
}

TEST(a_ladder_is_climbed_hung_on_and_stood_on) {
  Walk walk = walk_on("", SKY ".H|.H|PH|##");
  hold(&walk, KEY_RIGHT, 4);
  hold(&walk, KEY_UP, 5);
  ck_assert_int_eq(hold(&walk, KEY_JUMP, 9)->y, TILE + 5 * RUNG);
  ck_assert_int_eq(walk.at.body.stance, STANCE_LADDER);
  ck_assert_int_eq(hold(&walk, KEY_UP, 30)->y, 4 * TILE);
  ck_assert_int_eq(walk.at.body.stance, STANCE_GROUND);
  ck_assert_int_eq(hold(&walk, KEY_DOWN, 3)->y, 4 * TILE - 3 * RUNG);
}

TEST(the_sides_are_walls_or_wrap) {
  Walk walled = walk_on("", FIELD);
  ck_assert_int_eq(hold(&walled, KEY_LEFT, 3)->x, 0);
  Walk wrapped = walk_on("'wrap':true,", FIELD);
  ck_assert_int_eq(hold(&wrapped, KEY_LEFT, 3)->x, 12 * TILE - 3 * 64);
}

TEST(a_platform_carries_its_rider_every_way) {
  Walk walk = walk_on("'platforms':[{'from':[0,13],'to':[5,6],'width':2,'speed':50}],",
                      SKY "P.......|........");
  for (int frame = 1; frame < 200; frame++) {
    const Body *body = hold(&walk, 0, 1);
    ck_assert(same_spot((Spot){body->x, body->y}, part_at(&walk.level->parts[0], frame)));
  }
  hold(&walk, KEY_DOWN, 100);
  ck_assert_int_eq(walk.at.fate, FATE_PIT);
}

TEST(a_lift_leaves_its_rider_under_a_ceiling) {
  Walk walk = walk_on("'platforms':[{'from':[0,4],'to':[0,0],'width':1}],", ".E|#.|..|P.|..|##");
  ck_assert_int_eq(hold(&walk, 0, 24)->y, TILE);
  ck_assert_int_eq(walk.highest, 3 * TILE);
}

TEST(no_speed_skips_a_hazard) {
  Walk walk = walk_on("'speed':1000,'body_width':16,", "P.^....E|########");
  hold(&walk, KEY_RIGHT, 1);
  ck_assert_int_eq(walk.at.fate, FATE_HAZARD);
}

/* Random tiles, body and physics, over the whole range that a map allows. */
static PlatformerMap *random_map(Random *random) {
  for (;;) {
    Draft *draft = platformer_draft_create();
    Level *level = &draft->level;
    Error error;
    platformer_level_resize(level, 24, 20, &error);
    int blocks = random_between(random, 2, 30);
    for (char *tile = level->tiles; *tile; tile++)
      *tile = (char)(random_between(random, 0, 99) < blocks
                         ? '#'
                         : "H=~........"[random_between(random, 0, 10)]);
    memset(level->tiles + tile_index(level, 0, 0), '#', 24);
    level->tiles[0] = TILE_EXIT;
    level->tiles[random_between(random, 1, 400)] = MARK_START;
    int scale = random_between(random, 0, 1) ? BODY_SPEED_LIMIT : 200;
    int speed = random_between(random, 1, scale), jump = random_between(random, 1, scale);
    level->movement =
        (Movement){speed, scale, random_between(random, 0, 1) * (1 + speed / 3), 1 + jump / 9, jump,
                   false, false};
    level->movement.variable_jump = random_between(random, 0, 1);
    level->movement.double_jump = random_between(random, 0, 1);
    level->body_width = random_between(random, BODY_SIZE_LEAST, scale + 24);
    level->body_height = random_between(random, BODY_SIZE_LEAST, scale + 24);
    level->wraps = random_between(random, 0, 1);
    for (int i = random_between(random, 0, 6); i; i--) {
      Spot ends[2];
      for (int end = 0; end < 2; end++)
        ends[end] = (Spot){random_between(random, 0, 20), random_between(random, 0, 19)};
      platformer_draft_add(
          draft, (Patrol){false, ends[0], ends[1], 4, random_between(random, 1, PART_SPEED_LIMIT)},
          &error);
    }
    PlatformerMap *map = platformer_build_map(draft, &error);
    platformer_draft_free(draft);
    if (map)
      return map;
  }
}

/* Reads the tiles themselves, not the physics' index of them. */
static bool box_has_block(const Level *level, Spot from, Spot to) {
  int right = most_of(from.x, to.x) + level->body_width - 1;
  int top = most_of(from.y, to.y) + level->body_height - 1;
  for (int column = (int)floor(least_of(from.x, to.x) / (double)TILE); column * TILE <= right;
       column++)
    for (int row = least_of(from.y, to.y) / TILE; row * TILE <= top; row++)
      if (platformer_tile(level, column, row) == TILE_BLOCK)
        return true;
  return false;
}

/* A frame's move is sideways, then up or down. All that it sweeps must be free of blocks. */
TEST_LOOP(no_keys_put_the_body_in_a_block_or_through_one, 4) {
  Random random = random_seeded(1, (uint64_t)_i);
  int long_moves = 0;
  for (int round = 0; round < 150; round++) {
    PlatformerMap *map = random_map(&random);
    const Level *level = &map->level;
    Body body = first_attempt(map).body;
    Keys keys = 0;
    for (int frame = 0; frame < 1500; frame++) {
      Spot from = {body.x, body.y};
      if (!random_between(&random, 0, 3))
        keys = (Keys)random_between(&random, 0, 63);
      Fate fate = platformer_step(level, &body, keys, frame);
      Spot corner = {from.x + x_offset(level, from.x, body.x), from.y};
      if (fate != FATE_ALIVE || box_has_block(level, from, corner) ||
          box_has_block(level, corner, (Spot){corner.x, body.y}))
        ck_abort_msg("round %d, frame %d: %d %d to %d %d", round, frame, from.x, from.y, body.x,
                     body.y);
      long_moves += abs(corner.x - from.x) > 2 * TILE || abs(body.y - from.y) > 2 * TILE;
    }
    platformer_free_map(map);
  }
  ck_assert_int_gt(long_moves, 1000);
}

/* Holding the jump key for nothing only delays a second jump. */
static uint64_t code_after(const SearchProblem *problem, Body body, Keys keys, int frame,
                           bool *held) {
  platformer_step(problem->level, &body, keys, frame);
  *held = body.jump_held;
  body.jump_held = false;
  return state_code(problem, &(SearchState){body, 0});
}

TEST_LOOP(the_searches_try_every_key_that_matters, 2) {
  Random random = random_seeded(2, (uint64_t)_i);
  for (int round = 0; round < 100; round++) {
    PlatformerMap *map = random_map(&random);
    const SearchProblem problem = {.level = &map->level};
    Body body = first_attempt(map).body;
    for (int frame = 0; frame < 1500; frame++) {
      Keys keys = (Keys)random_between(&random, 0, 63), moves[SEARCH_MOVE_LIMIT];
      bool held, move_held, matched = false;
      uint64_t code = code_after(&problem, body, keys, frame, &held);
      for (int i = platformer_problem_moves(&problem, &body, moves); i--;)
        matched |=
            code_after(&problem, body, moves[i], frame, &move_held) == code && move_held <= held;
      if (!matched)
        ck_abort_msg("round %d, frame %d: keys %d at %d %d, rising by %d, stance %d", round, frame,
                     keys, body.x, body.y, body.vy, body.stance);
      platformer_step(problem.level, &body, keys, frame);
    }
    platformer_free_map(map);
  }
}
