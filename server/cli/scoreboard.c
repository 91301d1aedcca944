#include "server/cli/scoreboard.h"

#include "common/base/alloc.h"
#include "server/support/columns.h"
#include "server/support/file.h"

#include <inttypes.h>

typedef struct Total {
  const Bot *bot;
  double score, cpu_s;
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
};

Scoreboard *scoreboard_create(const BotList *bots, bool json) {
  Scoreboard *board = NEW(Scoreboard, 1);
  *board = (Scoreboard){
      .json = json, .bots = bots, .totals = NEW(Total, bots->count), .table = {"lrlrlr", {0}}};
  for (size_t i = 0; i < bots->count; i++)
    board->totals[i].bot = &bots->bots[i];
  text_add(&board->table.cells, "map\nseed\nbot\nscore\nruns\ncpu s\n");
  return board;
}

static void add_row(Text *out, const TrialSetup *setup, int seat, const SeatResult *result) {
  Columns row = {.cells = *out};
  columns_add(&row, setup->map->name);
  text_format(&row.cells, "%" PRIu64 "\n", setup->seed);
  columns_add(&row, setup->labels[seat]);
  columns_add_number(&row, result->score, SCORE_DECIMALS);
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
    total->cpu_s += own->cpu_s;
    for (int run = 0; run < setup->map->facts.runs; run++, total->runs++)
      total->successes += own->runs[run].success;
    if (board->json) {
      result_add_json(&board->waiting[place], setup, seat, own);
      text_add_char(&board->waiting[place], '\n');
    } else {
      add_row(&board->waiting[place], setup, seat, own);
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
  text_add(&board->table.cells, "\n\n\n\n\n\n");
  for (size_t i = 0; i < board->bots->count; i++) {
    const Total *total = &board->totals[i];
    text_add(&board->table.cells, "total\n\n");
    columns_add(&board->table, total->bot->label);
    columns_add_number(&board->table, total->score, SCORE_DECIMALS);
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
