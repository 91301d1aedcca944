#include "client/runtime/strategy.h"
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/games/tictactoe/grid.h"

typedef struct Choice {
  int cell;
  double hope; /* the mean score to come, were the opponent to move at random */
} Choice;

static Choice best_choice(const Grid *grid, GridMemory *memory);

/* The hope of the player who has just moved. */
static double hope_after(const Grid *grid, GridMemory *memory) {
  if (grid_over(grid))
    return grid_line(grid) ? GRID_WIN : GRID_DRAW;
  double sum = 0;
  int replies = 0;
  for (int cell = 0; cell < GRID_CELLS; cell++) {
    if (grid->cells[cell] != '.')
      continue;
    Grid next = grid_after(*grid, cell);
    sum += grid_over(&next) ? grid_score(&next, memory) : best_choice(&next, memory).hope;
    replies++;
  }
  return sum / replies;
}

/* Of the moves that minimax finds equal, the one that leaves the most room for a mistake. */
static Choice best_choice(const Grid *grid, GridMemory *memory) {
  Choice best = {0, GRID_LOSS + 1};
  for (int cell = 0; cell < GRID_CELLS; cell++) {
    Grid next = grid_after(*grid, cell);
    if (grid->cells[cell] != '.' ||
        GRID_LOSS - grid_score(&next, memory) != grid_score(grid, memory))
      continue;
    double hope = hope_after(&next, memory);
    if (hope < best.hope)
      best = (Choice){cell, hope};
  }
  return best;
}

/* `T time board` */
static bool read_prompt(Span message, Grid *grid, Error *error) {
  span_word(&message);
  span_word(&message);
  if (!grid_parse(span_word(&message), grid, error))
    return false;
  return !grid_over(grid) || FAIL(error, "asked to move in a game that is over");
}

static void *create_champion(void) {
  return NEW(GridMemory, 1);
}

static bool play_champion(void *memory, Span message, Link *link, Error *error) {
  Grid grid;
  if (!link->prompt)
    return true;
  if (!read_prompt(message, &grid, error))
    return false;
  text_format(&link->out, "mark %d;", best_choice(&grid, memory).cell);
  return true;
}

static void *create_random(void) {
  return NEW(Random, 1);
}

static bool play_random(void *bot, Span message, Link *link, Error *error) {
  Random *random = bot;
  Grid grid;
  if (!link->prompt) {
    *random = random_seeded(link->seed, random->state);
    return true;
  }
  if (!read_prompt(message, &grid, error))
    return false;
  int cell = 0;
  do
    cell = random_between(random, 0, GRID_CELLS - 1);
  while (grid.cells[cell] != '.');
  text_format(&link->out, "mark %d;", cell);
  return true;
}

static const Strategy champion = {"champion", "minimax, which never loses", create_champion,
                                  play_champion, free};
static const Strategy at_random = {"random", "marks any empty cell", create_random, play_random,
                                   free};
static const Strategy *const strategies[] = {&champion, &at_random, NULL};

const GameBots tictactoe_bots = {.game = "tictactoe", .turn_based = true, .strategies = strategies};
