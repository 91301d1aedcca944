#include "common/games/garden/solver.h"
#include "tests/puzzles/support.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

/* `tiles` is like "0F 5F 45Q": a cell and a letter for each. */
static const char *json_of(const char *tiles, int copies) {
  BoardText *boards = keep(NEW(BoardText, copies));
  memset(boards->cells, GARDEN_EMPTY, GARDEN_CELLS);
  Span rest = span_of(tiles);
  for (Span word = span_word(&rest); word.length; word = span_word(&rest)) {
    int64_t cell = 0;
    span_integer(&(Span){word.data, word.length - 1}, &cell);
    boards->cells[cell] = word.data[word.length - 1];
  }
  for (int i = 1; i < copies; i++)
    boards[i] = boards[0];
  Text json = {0};
  garden_write_map(boards, copies, false, &json);
  return keep(json.data);
}

static const RunResult *after(const char *tiles, const char *moves) {
  return run_after(play_map_json(json_of(tiles, 1)), moves);
}

TEST(every_two_kinds_pair_as_the_rules_say) {
  const char *pairs = "FF WW AA EE TT FT TF WT TW AT TA ET TE LD DL "
                      "Q0 0Q Q1 1Q Q2 2Q Q3 3Q Q4 4Q";
  for (const char *a = GARDEN_LETTERS; *a; a++) {
    for (const char *b = GARDEN_LETTERS; *b; b++) {
      const RunResult *run = after(formatted("0%c 5%c 85F 90F", *a, *b), "take 0 5;take 85 90;");
      ck_assert_msg(run->success == !!strstr(pairs, formatted("%c%c", *a, *b)), "%c%c", *a, *b);
    }
  }
}

TEST(metals_go_in_order_and_gold_alone) {
  const char *tiles = "0Q 5Q 851 904 455";
  ASSERT_CONTAINS(after(tiles, "take 0 90;")->reason, "must wait");
  ASSERT_CONTAINS(after(tiles, "take 0 85;take 45;")->reason, "must wait");
  ASSERT_CONTAINS(after(tiles, "take 85;")->reason, "only gold goes alone");
  ck_assert_str_eq(after(tiles, "take 0 85;take 90 5;take 45;")->outcome, "cleared");
}

TEST(bad_moves_name_their_cause) {
  const char *tiles = "45F 44W 46W 0F";
  ASSERT_CONTAINS(after(tiles, "take 0 45;")->reason, "cell 45 is not free");
  ASSERT_CONTAINS(after(tiles, "take 0 1;")->reason, "cell 1 is empty");
  ASSERT_CONTAINS(after(tiles, "take 0 0;")->reason, "two different cells");
  ASSERT_CONTAINS(after(tiles, "take 44 46 0;")->reason, "two different cells");
  ASSERT_CONTAINS(after(tiles, "take 0 91;")->reason, "from 0 to 90");
  ck_assert_double_eq(after(tiles, "take;")->score, GARDEN_CELLS);
}

TEST(an_unfinished_board_scores_its_tiles) {
  ck_assert_str_eq(after("0F 5F 90L", "take 0 5;")->outcome, "stuck");
  ck_assert_double_eq(after("0F 5F 90L", "take 0 5;")->score, 1);
  ck_assert_double_eq(after("0F 5F 90L", "resign;")->score, 3);
}

TEST(picks_add_up_to_moves) {
  const char *picks = "pick 85;pick 85;pick 90;pick 0;pick 5;pick 85;pick 45;pick 90;pick 85;";
  ck_assert_str_eq(after("0F 5F 85L 90D 455", picks)->outcome, "cleared");
}

/* By the cells' places in the picture, so without the bit board's shifts. */
static bool free_by_hand(const char *cells, int cell) {
  static const Pixel sides[] = {{2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}, {1, -1}};
  char around[9] = "________";
  Pixel here = garden_patch_corner(cell);
  for (int other = 0; other < GARDEN_CELLS; other++) {
    Pixel there = garden_patch_corner(other);
    for (int side = 0; side < 8; side++)
      if (there.x - here.x == sides[side % 6].x * GARDEN_PATCH / 2 &&
          there.y - here.y == sides[side % 6].y * GARDEN_ROW_PITCH)
        around[side] = cells[other];
  }
  return cells[cell] != GARDEN_EMPTY && strstr(around, "___");
}

static Board random_board(Random *random, const char *letters, int reach) {
  BoardText text = {{0}};
  for (int cell = 0; cell < GARDEN_CELLS; cell++) {
    Hex hex = garden_hex(cell);
    bool near =
        abs(hex.east) <= reach && abs(hex.south) <= reach && abs(hex.east + hex.south) <= reach;
    text.cells[cell] = GARDEN_EMPTY;
    if (near)
      text.cells[cell] = letters[random_between(random, 0, (int)strlen(letters) - 1)];
  }
  Board board;
  Error error;
  ck_assert(garden_parse(span_of(text.cells), &board, &error));
  ck_assert_str_eq(garden_text(&board).cells, text.cells);
  return board;
}

TEST_LOOP(a_tile_is_free_with_three_empty_neighbours_in_a_row, 5) {
  Random random = random_seeded(_i, 0);
  Board board = random_board(&random, "FF_", 5);
  for (int cell = 0; cell < GARDEN_CELLS; cell++)
    ck_assert_int_eq(!!(garden_free(board.tiles) & garden_set_of(cell)),
                     free_by_hand(garden_text(&board).cells, cell));
}

static int fewest_left_by_brute_force(Board board) {
  CellSet moves[GARDEN_MOVE_LIMIT];
  int fewest = garden_count(board.tiles);
  for (int i = garden_moves(&board, moves); i-- && fewest;) {
    Board next = board;
    next.tiles ^= moves[i];
    int left = fewest_left_by_brute_force(next);
    fewest = left < fewest ? left : fewest;
  }
  return fewest;
}

TEST(the_solvers_shortcuts_lose_nothing) {
  static const char *const mixes[] = {"FWAT__", "FWLD___", "QQQ015F_____", "FWAEQ0T___"};
  Random random = random_seeded(1, 0);
  int cleared = 0;
  for (int i = 0; i < 2000; i++) {
    Board board = random_board(&random, mixes[i % COUNT_OF(mixes)], 2);
    if (garden_count(board.tiles) > 12)
      continue;
    GardenPlan plan = garden_solve(&board, 1000000);
    ck_assert(plan.certain);
    ck_assert_int_eq(plan.tiles_left, fewest_left_by_brute_force(board));
    cleared += !plan.tiles_left;
  }
  ck_assert_int_gt(cleared, 100);
}

TEST_LOOP(champion_clears_generated_boards, 5) {
  static const char *const settings[] = {"", "salt=2", "elements=10 life=6", "salt=0 metals=2",
                                         "elements=0 salt=0 life=0 metals=0"};
  static const int tiles[] = {55, 53, 67, 45, 1};
  const Map *map = generated("garden", NULL, _i, formatted("boards=200 %s", settings[_i]));
  ck_assert_int_eq(count_successes(play_strategy(map, "champion", NULL, 1)), 200);
  ASSERT_CONTAINS(report_of(map), formatted("'tiles':%d,'solvable':200", 200 * tiles[_i]));
}

TEST_NEEDING(champion_clears_the_imported_boards, 1, SHARED) {
  const char *path = scratch_path("outside.json");
  Finished import = shell_run("awk 1 " SHARED "puzzles/garden/*.txt | "
                              "syrtis map import --from garden - > %s",
                              path);
  ck_assert_msg(!import.status, "%s", import.err);
  ck_assert_int_eq(count_successes(play_strategy(play_map(path), "champion", NULL, 1)), 3);
}

TEST(champion_does_what_it_can_on_a_hopeless_board) {
  const Map *map = play_map_json(json_of("0F 2F 5T 85W 90L", 1));
  ASSERT_CONTAINS(report_of(map), "'unsolvable':1");
  ck_assert_double_eq(trial_result(play_strategy(map, "champion", NULL, 1), 0)->score, 1);
}

static const char *imported(const char *text) {
  Text map = {0};
  Error error;
  bool done = map_import(game_importer("garden", &error), (ImportSource){.text = span_of(text)},
                         NULL, &map, &error);
  keep(map.data);
  return formatted("%s", done ? map.data : error.message);
}

#define MIDDLE_ROWS                                                                                \
  "_______\n________\n_________\n__________\n___________\n__________\n_________\n________\n"       \
  "_______\n"

TEST(imports_take_boards_as_typed_and_name_bad_lines) {
  ck_assert_str_eq(imported("# mine\r\n  f . . . . f \r\n\r\n" MIDDLE_ROWS "______"),
                   json_of("0F 5F", 1));
  ASSERT_CONTAINS(imported("F___F\n"), "line 1: row 1 of a board has 6 cells, not 5");
  ASSERT_CONTAINS(imported("\nF__X_F\n"), "line 2: cell 4 of");
  ASSERT_CONTAINS(imported("F____F\n" MIDDLE_ROWS), "ends after 10");
  ASSERT_CONTAINS(imported(""), "ends after 0");
}

TEST(limits_hold) {
  ck_assert_str_eq(play_map_error(json_of("0F 5F", GARDEN_BOARD_LIMIT)), "");
  ASSERT_CONTAINS(play_map_error(json_of("0F 5F", GARDEN_BOARD_LIMIT + 1)), "10000");
  ASSERT_CONTAINS(play_map_error(json_of("0F", 1)), "no legal move");
  ASSERT_CONTAINS(generator_error("garden", "elements=10 life=7"), "69 tiles");
  ASSERT_CONTAINS(generator_error("garden", "salt=3"), "even");
}
