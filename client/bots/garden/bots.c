#include "client/bots/garden/tile_reader.h"
#include "client/runtime/strategy.h"
#include "common/base/alloc.h"
#include "common/games/garden/solver.h"

/* Boards to search for one plan: about a second. */
enum { CHAMPION_WORK = 2000000 };

typedef struct GardenBot {
  bool searches;
  TileReader reader;
  Board board;
  GardenPlan plan;
  int moves_made; /* of the plan */
} GardenBot;

static bool see_board(GardenBot *garden, Span cells, Error *error) {
  garden->plan.count = garden->moves_made = 0;
  return garden_parse(cells, &garden->board, error);
}

/* None if there is no move. */
static CellSet choose_move(GardenBot *garden) {
  if (!garden->searches) {
    CellSet moves[GARDEN_MOVE_LIMIT];
    return garden_moves(&garden->board, moves) ? moves[0] : 0;
  }
  if (garden->moves_made == garden->plan.count) {
    garden->plan = garden_solve(&garden->board, CHAMPION_WORK);
    garden->moves_made = 0;
  }
  return garden->plan.count ? garden->plan.moves[garden->moves_made++] : 0;
}

/* `cells` is empty in a game of pictures. */
static bool answer_prompt(GardenBot *garden, Span cells, Link *link, Error *error) {
  if (cells.length && !span_is(cells, garden_text(&garden->board).cells) &&
      !see_board(garden, cells, error))
    return false;
  CellSet move = choose_move(garden);
  garden->board.tiles ^= move;
  text_add(&link->out, move ? "take" : "resign");
  for (; move; move &= move - 1)
    text_format(&link->out, " %d", garden_cell(move));
  text_add_char(&link->out, ';');
  return true;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  GardenBot *garden = bot;
  Span kind = span_word(&message);
  if (span_is(kind, "S"))
    return tile_reader_learn(&garden->reader, message, error);
  if (span_is(kind, "P")) {
    BoardText text;
    return tile_reader_read(&garden->reader, message, &text, error) &&
           see_board(garden, span_of(text.cells), error);
  }
  span_word(&message); /* the time */
  return !link->prompt || answer_prompt(garden, span_word(&message), link, error);
}

static void *create_greedy(void) {
  return NEW(GardenBot, 1);
}

static void *create_champion(void) {
  GardenBot *garden = create_greedy();
  garden->searches = true;
  return garden;
}

static const Strategy champion = {"champion", "depth-first search on bit boards", create_champion,
                                  receive, free};
static const Strategy greedy = {"greedy", "takes the first pair that it sees", create_greedy,
                                receive, free};
static const Strategy *const strategies[] = {&champion, &greedy, NULL};

const GameBots garden_bots = {.game = "garden", .turn_based = true, .strategies = strategies};
