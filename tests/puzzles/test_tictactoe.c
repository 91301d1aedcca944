#include "client/runtime/player.h"
#include "common/games/tictactoe/grid.h"
#include "tests/puzzles/support.h"
#include "tests/support/test.h"

static const Grid empty = {"........."};

static int champion_move(Player *player, const Grid *grid) {
  Error error;
  text_truncate(&player->link.out, 0);
  ck_assert(player_receive(player, span_of(formatted("T 0 %s ;", grid->cells)), &error));
  const char *reply = text_string(&player->link.out);
  ck_assert_str_eq(reply, formatted("mark %c;", reply[5]));
  return reply[5] - '0';
}

/* Tries every move of the opponent's. Gives the number of finished games. */
static int play_every_line(Player *player, Grid grid, char champion) {
  if (grid_over(&grid)) {
    ck_assert_msg(!grid_line(&grid) || grid_mover(&grid) != champion, "lost: %s", grid.cells);
    return 1;
  }
  if (grid_mover(&grid) == champion) {
    int cell = champion_move(player, &grid);
    ck_assert(grid.cells[cell] == '.');
    return play_every_line(player, grid_after(grid, cell), champion);
  }
  int endings = 0;
  for (int cell = 0; cell < GRID_CELLS; cell++)
    if (grid.cells[cell] == '.')
      endings += play_every_line(player, grid_after(grid, cell), champion);
  return endings;
}

TEST_LOOP(champion_never_loses_to_any_line_of_play, 2) {
  Player player = {.strategy_name = "champion"};
  Error error;
  ck_assert(player_receive(&player, span_of(formatted("G tictactoe lockstep ;I %c ;", "XO"[_i])),
                           &error));
  ck_assert_int_gt(play_every_line(&player, empty, "XO"[_i]), 50);
  player_free(&player);
}

TEST(minimax_sees_5478_positions_and_a_draw) {
  GridMemory memory = {{0}};
  ck_assert_int_eq(grid_score(&empty, &memory), GRID_DRAW);
  int seen = 0;
  for (int position = 0; position < GRID_POSITIONS; position++)
    seen += memory.score_plus_one[position] != 0;
  ck_assert_int_eq(seen, 5478);
}

static Trial *game_of(const char *x_moves, const char *o_moves) {
  Trial *trial = play_start(play_map("tictactoe/standard"), NULL, 1);
  play_send(trial, 0, x_moves);
  play_send(trial, 1, o_moves);
  ck_assert(trial_ended(trial));
  return trial;
}

TEST(a_win_and_a_loss_score_0_and_2) {
  Trial *trial = game_of("mark 0;mark 1;mark 2;", "mark 3;mark 4;");
  ck_assert_str_eq(play_read(trial, 1),
                   "G tictactoe lockstep ;I O ;T 1000 X........ ;T 3000 XX.O..... ;E 5000 2 ;");
  ck_assert_str_eq(trial_result(trial, 0)->runs->outcome, "win");
  ck_assert_double_eq(trial_result(trial, 0)->score, 0);
  ck_assert_double_eq(trial_result(trial, 1)->score, 2);
}

TEST(a_draw_scores_1) {
  Trial *trial = game_of("mark 0;mark 1;mark 5;mark 6;mark 8;", "mark 4;mark 2;mark 3;mark 7;");
  ck_assert_double_eq(trial_result(trial, 0)->score, 1);
  ck_assert_double_eq(trial_result(trial, 1)->score, 1);
}

TEST_LOOP(an_illegal_move_loses_with_its_reason, 5) {
  static const char *const cases[][2] = {{"mark 4;", "\"mark 4\": that cell is taken"},
                                         {"mark 9;", "from 0 to 8"},
                                         {"mark -1;", "from 0 to 8"},
                                         {"mark 1 2;", "from 0 to 8"},
                                         {"1;", "looks like \"mark 4;\""}};
  Trial *trial = game_of("mark 4;", cases[_i][0]);
  ck_assert_str_eq(trial_result(trial, 1)->runs->outcome, "illegal");
  ASSERT_CONTAINS(trial_result(trial, 1)->runs->reason, cases[_i][1]);
  ck_assert_double_eq(trial_result(trial, 1)->score, 2);
  ck_assert_double_eq(trial_result(trial, 0)->score, 0);
}

TEST_LOOP(generated_openings_are_drawn, 14) {
  const Map *map = generated("tictactoe", NULL, _i, formatted("marks=%d", _i % 7));
  Trial *trial = play_bout(&(Bout){.setup = {.map = map, .labels = {"champion", "champion"}}});
  ck_assert_str_eq(trial_result(trial, 0)->runs->outcome, "draw");
  ck_assert_int_eq(trial_prompts(trial, 0) + trial_prompts(trial, 1), GRID_CELLS - _i % 7);
}

TEST(impossible_boards_are_refused) {
  ASSERT_CONTAINS(play_map_error("{'game':'tictactoe','board':'XX.......'}"), "X moves first");
  ASSERT_CONTAINS(play_map_error("{'game':'tictactoe','board':'XXXOO....'}"), "already over");
  ASSERT_CONTAINS(play_map_error("{'game':'tictactoe','board':'X'}"), "nine of");
}
