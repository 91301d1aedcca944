/* Tic-tac-toe. The map is the position to start from. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/tictactoe/world.h"

enum { SEATS = 2, OPENING_MARK_LIMIT = 6 };

static void *load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  Grid *start = NEW(Grid, 1);
  Error error;
  if (!grid_parse(span_of(json_string_or(root, "board", ".........")), start, &error))
    json_fail(json_find(root, "board"), "%s", error.message);
  else if (grid_over(start))
    json_fail(json_find(root, "board"), "the game is already over");
  facts->seats = SEATS;
  facts->worst_score = GRID_LOSS;
  return start;
}

static void describe(const void *map, cJSON *report) {
  static const char *const verdicts[] = {"the mover wins", "a draw", "the mover loses"};
  const Grid *start = map;
  GridMemory memory = {{0}};
  cJSON_AddStringToObject(report, "board", start->cells);
  cJSON_AddStringToObject(report, "to_move", grid_mover(start) == 'X' ? "X" : "O");
  cJSON_AddStringToObject(report, "best_play", verdicts[grid_score(start, &memory)]);
}

static bool generate(const GenerateRequest *request, Text *map, Error *error) {
  (void)error;
  Random random = random_seeded(request->seed, 0);
  GridMemory memory = {{0}};
  Grid grid = {"........."};
  for (int64_t left = json_integer_or(request->settings, "marks", 0, OPENING_MARK_LIMIT, 2);
       left;) {
    int cell = random_between(&random, 0, GRID_CELLS - 1);
    Grid next = grid_after(grid, cell);
    if (grid.cells[cell] == '.' && grid_score(&next, &memory) == GRID_DRAW) {
      grid = next;
      left--;
    }
  }
  text_format(map, "{\"game\": \"tictactoe\", \"board\": \"%s\"}\n", grid.cells);
  return true;
}

static void tell(const void *opaque, Text *message) {
  const TicTacToe *world = opaque;
  text_put_word(message, world->grid.cells);
}

static bool mark(void *opaque, Span operands, Error *error) {
  TicTacToe *world = opaque;
  int64_t cell = 0;
  if (!span_integer(&operands, &cell) || operands.length || cell < 0 || cell >= GRID_CELLS)
    return FAIL(error, "a cell is a number from 0 to 8");
  if (world->grid.cells[cell] != '.')
    return FAIL(error, "that cell is taken");
  world->grid = grid_after(world->grid, (int)cell);
  return true;
}

static bool judge(const void *opaque, RunResult *results) {
  static const char *const outcomes[] = {"win", "draw", "loss"};
  const TicTacToe *world = opaque;
  for (int seat = 0; seat < SEATS; seat++) {
    int score = seat == world->turns.seat ? GRID_LOSS : GRID_WIN;
    if (!grid_line(&world->grid))
      score = GRID_DRAW;
    results[seat] =
        (RunResult){.outcome = outcomes[score], .success = score != GRID_LOSS, .score = score};
  }
  return grid_over(&world->grid);
}

static const TurnRules turn_rules = {
    .verbs = {{"mark", mark}}, .example = "mark 4;", .tell = tell, .judge = judge};

static void *open_world(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules, (void)seed;
  TicTacToe *world = NEW(TicTacToe, 1);
  world->turns = turns_begin(&turn_rules, table, SEATS, GRID_LOSS);
  world->start = map;
  for (int seat = 0; seat < SEATS; seat++) {
    text_put_word(table_message(table, seat), seat ? "I O" : "I X");
    table_send(table, seat);
  }
  return world;
}

static void start_run(void *opaque, int run) {
  (void)run;
  TicTacToe *world = opaque;
  world->grid = *world->start;
  world->turns.seat = grid_mover(&world->grid) == 'O';
}

static const MapStyle styles[] = {
    {"opening", "a few marks, still a draw with best play (--set marks=0..6)"}, {0}};

const Game tictactoe_game = {
    .name = "tictactoe",
    .summary = "three in a row, for two seats",
    .guide = "X and O take turns to mark an empty cell. Three in a row wins. Click a cell, or type "
             "its number.",
    .roles = {"X", "O"},
    .turn_rules = &turn_rules,
    .styles = styles,
    .load = load,
    .free_map = free,
    .describe = describe,
    .generate = generate,
    .open = open_world,
    .close = free,
    .start_run = start_run,
    .step = turns_step,
    .draw_backdrop = tictactoe_draw_backdrop,
    .draw_frame = tictactoe_draw_frame,
};
