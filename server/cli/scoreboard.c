#include "server/cli/scoreboard.h"

#include "common/base/alloc.h"
#include "server/support/columns.h"
#include "server/support/file.h"
#include "server/support/json_writer.h"

#include <inttypes.h>
#include <math.h>

/* Trials end nearly in the order of their maps, and a bound may take a second to work out. */
enum { KEPT_BOUNDS = 64 };

typedef struct Bound {
  const Map *map;
  double score;
} Bound;

typedef struct Total {
  const Bot *bot;
  double score, bound, cpu_s;
  uint64_t runs, successes;
} Total;

struct Scoreboard {
  bool json;
  Total *totals;
  const BotList *bots;
  Text *waiting; /* each job's lines or cells, from job `first` on; empty until it ends */
  size_t count, capacity;
  uint64_t first;
  Columns table;
  const char *bound_name; /* NULL unless the table has a column for multiples of a bound */
  Bound bounds[KEPT_BOUNDS];
  size_t bounds_found;
};

Scoreboard *scoreboard_create(const BotList *bots, const MapList *maps, bool json) {
  Scoreboard *board = NEW(Scoreboard, 1);
  *board = (Scoreboard){.json = json, .bots = bots, .totals = NEW(Total, bots->count)};
  for (size_t i = 0; i < bots->count; i++)
    board->totals[i].bot = &bots->bots[i];
  for (size_t i = 0; i < maps->count && !json && !board->bound_name; i++)
    board->bound_name = maps->maps[i]->game->bound_name;
  board->table.alignment = board->bound_name ? "lrlrrlr" : "lrlrlr";
  text_add(&board->table.cells, "map\nseed\nbot\nscore\n");
  if (board->bound_name)
    text_format(&board->table.cells, "x %s\n", board->bound_name);
  text_add(&board->table.cells, "runs\ncpu s\n");
  return board;
}

/* NAN if the map has none. */
static double bound_of(Scoreboard *board, const Map *map) {
  if (!board->bound_name || !map->game->score_bound)
    return NAN;
  for (int i = 0; i < KEPT_BOUNDS; i++)
    if (board->bounds[i].map == map)
      return board->bounds[i].score;
  Bound *bound = &board->bounds[board->bounds_found++ % KEPT_BOUNDS];
  *bound = (Bound){map, map->game->score_bound(map->data, map->only_run)};
  return bound->score;
}

static void add_score(const Scoreboard *board, Columns *row, double score, double bound) {
  columns_add_number(row, score, SCORE_DECIMALS);
  if (isfinite(bound) && bound > 0)
    text_format(&row->cells, "%.3f\n", score / bound);
  else if (board->bound_name)
    columns_add(row, "-");
}

static void add_row(Scoreboard *board, Text *out, const TrialSetup *setup, int seat,
                    const SeatResult *result) {
  Columns row = {.cells = *out};
  columns_add(&row, setup->map->name);
  text_format(&row.cells, "%" PRIu64 "\n", setup->seed);
  columns_add(&row, setup->labels[seat]);
  add_score(board, &row, result->score, bound_of(board, setup->map));
  result_add_outcomes(&row.cells, result, setup->map->facts.runs);
  for (int other = 0; other < setup->map->facts.seats; other++) {
    if (other != seat) {
      text_add(&row.cells, " against ");
      text_add_printable(&row.cells, span_of(setup->labels[other]));
    }
  }
  text_format(&row.cells, "\n%.2f\n", result->cpu_s);
  *out = row.cells;
}

/* With `skip_gaps`, also what waits behind a job that will never end. */
static bool release(Scoreboard *board, bool skip_gaps, Error *error) {
  bool ok = true;
  size_t ready = 0;
  for (; ready < board->count && (skip_gaps || board->waiting[ready].length); ready++) {
    if (board->json)
      ok = ok && file_print(text_span(&board->waiting[ready]), error);
    else
      text_add_span(&board->table.cells, text_span(&board->waiting[ready]));
    text_free(&board->waiting[ready]);
  }
  board->first += ready;
  board->count -= ready;
  if (ready)
    memmove(board->waiting, board->waiting + ready, board->count * sizeof(Text));
  return ok;
}

bool scoreboard_add(Scoreboard *board, const JobResult *result, Error *error) {
  const TrialSetup *setup = &result->job.setup;
  size_t place = result->job.number - board->first;
  RESERVE(board->waiting, board->capacity, place + 1);
  while (board->count <= place)
    board->waiting[board->count++] = (Text){0};
  for (int seat = 0; seat < setup->map->facts.seats; seat++) {
    const SeatResult *own = &result->seats[seat];
    Total *total = &board->totals[result->job.bots[seat] - board->bots->bots];
    total->score += own->score;
    total->bound += bound_of(board, setup->map);
    total->cpu_s += own->cpu_s;
    for (int run = 0; run < setup->map->facts.runs; run++, total->runs++)
      total->successes += own->runs[run].success;
    if (board->json) {
      result_add_json(&board->waiting[place], setup, seat, own);
      json_reopen_object(&board->waiting[place]);
      json_write_string(&board->waiting[place], "note", result->remarks[seat]);
      json_end_line(&board->waiting[place]);
    } else {
      add_row(board, &board->waiting[place], setup, seat, own);
    }
  }
  return release(board, false, error);
}

static int best_first(const void *left, const void *right) {
  const Total *a = left;
  const Total *b = right;
  if (a->score != b->score)
    return a->score < b->score ? -1 : 1;
  return a->bot < b->bot ? -1 : 1;
}

static void add_totals(Scoreboard *board) {
  qsort(board->totals, board->bots->count, sizeof(Total), best_first);
  for (const char *column = board->table.alignment; *column; column++)
    columns_add(&board->table, "");
  for (size_t i = 0; i < board->bots->count; i++) {
    const Total *total = &board->totals[i];
    text_add(&board->table.cells, "total\n\n");
    columns_add(&board->table, total->bot->label);
    add_score(board, &board->table, total->score, total->bound);
    text_format(&board->table.cells, "%" PRIu64 " of %" PRIu64 " succeeded\n%.2f\n",
                total->successes, total->runs, total->cpu_s);
  }
}

bool scoreboard_finish(Scoreboard *board, bool complete, Error *error) {
  bool has_rows = board->first || board->count;
  bool ok = release(board, true, error);
  if (complete)
    add_totals(board);
  Text out = {0};
  columns_finish(&board->table, &out);
  if (!board->json && has_rows)
    ok = file_print(text_span(&out), error);
  text_free(&out);
  free(board->waiting);
  free(board->totals);
  free(board);
  return ok;
}
