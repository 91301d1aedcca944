#include "client/bots/garden/eye.h"
#include "client/runtime/strategy.h"
#include "common/base/alloc.h"
#include "common/games/garden/solver.h"

/* Boards to search for one plan: about a second. */
enum { CHAMPION_WORK = 2000000 };

typedef struct Gardener {
  bool searches;
  Eye eye;
  Board board;
  GardenPlan plan;
  int moves_made; /* of the plan */
} Gardener;

static bool see_board(Gardener *gardener, Span cells, Error *error) {
  gardener->plan.count = gardener->moves_made = 0;
  return garden_parse(cells, &gardener->board, error);
}

/* None if there is no move. */
static CellSet choose_move(Gardener *gardener) {
  if (!gardener->searches) {
    CellSet moves[GARDEN_MOVE_LIMIT];
    return garden_moves(&gardener->board, moves) ? moves[0] : 0;
  }
  if (gardener->moves_made == gardener->plan.count) {
    gardener->plan = garden_solve(&gardener->board, CHAMPION_WORK);
    gardener->moves_made = 0;
  }
  return gardener->plan.count ? gardener->plan.moves[gardener->moves_made++] : 0;
}

/* `cells` is empty in a game of pictures. */
static bool answer_prompt(Gardener *gardener, Span cells, Link *link, Error *error) {
  if (cells.length && !span_is(cells, garden_text(&gardener->board).cells) &&
      !see_board(gardener, cells, error))
    return false;
  CellSet move = choose_move(gardener);
  gardener->board.tiles ^= move;
  text_add(&link->out, move ? "take" : "resign");
  for (; move; move &= move - 1)
    text_format(&link->out, " %d", garden_cell(move));
  text_add_char(&link->out, ';');
  return true;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Gardener *gardener = bot;
  Span kind = span_word(&message);
  if (span_is(kind, "S"))
    return eye_learn(&gardener->eye, message, error);
  if (span_is(kind, "P")) {
    BoardText text;
    return eye_read(&gardener->eye, message, &text, error) &&
           see_board(gardener, span_of(text.cells), error);
  }
  span_word(&message); /* the time */
  return !link->prompt || answer_prompt(gardener, span_word(&message), link, error);
}

static void *create_greedy(void) {
  return NEW(Gardener, 1);
}

static void *create_champion(void) {
  Gardener *gardener = create_greedy();
  gardener->searches = true;
  return gardener;
}

static const Strategy champion = {"champion", "depth-first search on bit boards", create_champion,
                                  receive, free};
static const Strategy greedy = {"greedy", "takes the first pair that it sees", create_greedy,
                                receive, free};
static const Strategy *const strategies[] = {&champion, &greedy, NULL};

const GameBots garden_bots = {.game = "garden", .turn_based = true, .strategies = strategies};
