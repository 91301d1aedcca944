/* The hex garden: each run clears one board, and scores the tiles that are left. */
#include "common/base/alloc.h"
#include "server/games/garden/world.h"

static void tell(const void *opaque, Text *message) {
  const Garden *world = opaque;
  if (!world->camera)
    text_put_word(message, garden_text(&world->board).cells);
}

static bool read_tile(const Board *board, Span *operands, CellSet *tile, Error *error) {
  int64_t cell = 0;
  if (!span_integer(operands, &cell) || cell < 0 || cell >= GARDEN_CELLS)
    return FAIL(error, "a cell is a number from 0 to %d", GARDEN_CELLS - 1);
  *tile = garden_set_of((int)cell);
  if (!(*tile & board->tiles))
    return FAIL(error, "cell %d is empty", (int)cell);
  if (!(*tile & garden_free(board->tiles)))
    return FAIL(error, "the tile in cell %d is not free", (int)cell);
  if (!(*tile & garden_playable(board)))
    return FAIL(error, "the metal in cell %d must wait for a baser one", (int)cell);
  return true;
}

static bool take_tiles(Garden *world, CellSet tiles, Error *error) {
  CellSet moves[GARDEN_MOVE_LIMIT];
  int left = garden_moves(&world->board, moves);
  while (left && moves[left - 1] != tiles)
    left--;
  if (!left)
    return FAIL(error, "%s",
                garden_count(tiles) == 1 ? "only gold goes alone" : "those tiles do not pair");
  world->board.tiles ^= tiles;
  world->last_taken = tiles;
  world->picked = world->unpaired = 0;
  return true;
}

static bool take(void *opaque, Span operands, Error *error) {
  Garden *world = opaque;
  CellSet first = 0;
  CellSet second = 0;
  if (!read_tile(&world->board, &operands, &first, error) ||
      (operands.length && !read_tile(&world->board, &operands, &second, error)))
    return false;
  if (operands.length || first == second)
    return FAIL(error, "a move names two different cells, or gold's one");
  return take_tiles(world, first | second, error);
}

/* For people, who click one tile at a time. A second pick that does not pair replaces the first. */
static bool pick(void *opaque, Span operands, Error *error) {
  Garden *world = opaque;
  CellSet tile = 0;
  if (!read_tile(&world->board, &operands, &tile, error))
    return false;
  if (operands.length)
    return FAIL(error, "a pick names one cell");
  if (!take_tiles(world, tile | world->picked, error) && !take_tiles(world, tile, error)) {
    world->unpaired = world->picked & ~tile;
    world->picked = tile == world->picked ? 0 : tile;
  }
  return true;
}

static bool resign(void *opaque, Span operands, Error *error) {
  Garden *world = opaque;
  world->resigned = true;
  return !operands.length || FAIL(error, "nothing follows \"resign\"");
}

static bool judge(const void *opaque, RunResult *result) {
  const Garden *world = opaque;
  int left = garden_count(world->board.tiles);
  const char *failure = world->resigned ? "resigned" : "stuck";
  *result = (RunResult){.outcome = left ? failure : "cleared", .success = !left, .score = left};
  CellSet moves[GARDEN_MOVE_LIMIT];
  return world->resigned || !garden_moves(&world->board, moves);
}

/* Ends a message with `width height HEX`, and sends it. */
static void send_pixels(Table *table, Text *message, int width, int height, const void *pixels) {
  static const char digits[] = "0123456789abcdef";
  text_put_integer(message, width);
  text_put_integer(message, height);
  const uint8_t *pixel = pixels;
  for (int y = 0; y < height; y++) {
    char row[2 * GARDEN_PICTURE_WIDTH];
    for (int x = 0; x < width; x++, pixel++) {
      row[2 * x] = digits[*pixel / 16];
      row[2 * x + 1] = digits[*pixel % 16];
    }
    text_add_span(message, (Span){row, 2 * (size_t)width});
  }
  text_add_char(message, ' ');
  table_send(table, 0);
}

static void send_samples(Camera *camera, Table *table) {
  for (GardenKind kind = 0; kind < GARDEN_KINDS; kind++) {
    uint8_t pixels[GARDEN_PATCH][GARDEN_PATCH];
    camera_shoot_sample(camera, kind, pixels);
    Text *message = table_message(table, 0);
    text_format(message, "S %c ", GARDEN_LETTERS[kind]);
    send_pixels(table, message, GARDEN_PATCH, GARDEN_PATCH, pixels);
  }
}

static const TurnRules turn_rules = {.verbs = {{"take", take}, {"pick", pick}, {"resign", resign}},
                                     .example = "take 3 17;",
                                     .tell = tell,
                                     .judge = judge};

static void *open_world(const void *opaque, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  Garden *world = NEW(Garden, 1);
  world->turns = turns_begin(&turn_rules, table, 1, GARDEN_CELLS);
  world->map = opaque;
  text_put_word(table_message(table, 0), world->map->sight ? "I pictures" : "I letters");
  table_send(table, 0);
  if (world->map->sight) {
    world->camera = camera_create(seed);
    send_samples(world->camera, table);
  }
  return world;
}

static void close_world(void *opaque) {
  Garden *world = opaque;
  free(world->camera);
  free(world);
}

static void start_run(void *opaque, int run) {
  Garden *world = opaque;
  world->board = world->map->boards[run];
  world->picked = world->unpaired = world->last_taken = 0;
  world->resigned = false;
}

static int64_t step(void *opaque) {
  Garden *world = opaque;
  Table *table = world->turns.table;
  if (world->camera && table_now(table) == 0) {
    camera_shoot_board(world->camera, &world->board);
    Text *message = table_message(table, 0);
    text_put_word(message, "P");
    send_pixels(table, message, GARDEN_PICTURE_WIDTH, GARDEN_PICTURE_HEIGHT,
                world->camera->picture);
  }
  return turns_step(world);
}

static const Importer importers[] = {
    {"garden", "hex-garden boards as text, a row a line (--set sight=true)", garden_import}, {0}};

const Game garden_game = {
    .name = "garden",
    .summary = "clear a hexagon of tiles in matching pairs",
    .guide = "Clear the board by clicking tiles in pairs. A tile is free, and bright, when three "
             "neighbouring cells in a row are empty. Fire, water, air and earth each pair with "
             "their own kind or with salt. Salt also pairs with salt, and life pairs with death. "
             "The metals go in order (Pb, Sn, Fe, Cu, Ag), each with a quicksilver (Hg). Gold (Au) "
             "then goes alone.",
    .turn_rules = &turn_rules,
    .styles = garden_styles,
    .importers = importers,
    .load = garden_load,
    .free_map = garden_free_map,
    .describe = garden_describe,
    .generate = garden_generate,
    .open = open_world,
    .close = close_world,
    .start_run = start_run,
    .step = step,
    .draw_backdrop = garden_draw_backdrop,
    .draw_frame = garden_draw_frame,
};
