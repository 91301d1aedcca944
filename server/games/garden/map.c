/* Reads, imports, writes and describes hex-garden maps. */
#include "common/base/alloc.h"
#include "common/games/garden/solver.h"
#include "server/games/garden/world.h"

#include <ctype.h>

/* Appends a row, as people type it: in either case, spaced out, and with dots for empty cells. */
static bool add_row(BoardText *board, int row, Span line, Error *error) {
  char *cells = board->cells + strlen(board->cells);
  int length = 0;
  for (size_t i = 0; i < line.length; i++) {
    char letter = (char)(line.data[i] == '.' ? GARDEN_EMPTY : toupper((uint8_t)line.data[i]));
    if (isspace((uint8_t)letter))
      continue;
    if (letter != GARDEN_EMPTY && garden_kind(letter) == GARDEN_KINDS)
      return FAIL(error, "cell %d of %s is none of _" GARDEN_LETTERS, length + 1,
                  span_quote(line).text);
    if (length < garden_row_length(row))
      cells[length] = letter;
    length++;
  }
  return length == garden_row_length(row) || FAIL(error, "row %d of a board has %d cells, not %d",
                                                  row + 1, garden_row_length(row), length);
}

static void read_board(Json rows, Board *board) {
  BoardText text = {{0}};
  Error error;
  int row = 0;
  json_length(rows, GARDEN_ROWS, GARDEN_ROWS);
  JSON_EACH (line, rows)
    if (!add_row(&text, row++, span_of(json_as_string(line)), &error))
      json_fail(line, "%s", error.message);
  if (!garden_parse(span_of(text.cells), board, &error))
    json_fail(rows, "%s", error.message);
  CellSet moves[GARDEN_MOVE_LIMIT];
  if (!garden_moves(board, moves))
    json_fail(rows, "the board has no legal move");
}

void *garden_load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  GardenMap *map = NEW(GardenMap, 1);
  map->sight = json_bool_or(root, "sight", false);
  Json boards = json_get(root, "boards");
  map->boards = NEW(Board, json_length(boards, 1, GARDEN_BOARD_LIMIT));
  JSON_EACH (rows, boards)
    read_board(rows, &map->boards[map->board_count++]);
  facts->runs = map->board_count;
  facts->worst_score = GARDEN_CELLS;
  return map;
}

void garden_free_map(void *opaque) {
  GardenMap *map = opaque;
  free(map->boards);
  free(map);
}

void garden_describe(const void *opaque, cJSON *report) {
  /* In boards searched: a few seconds for the map, however many hard boards it has. */
  enum { SHARED_WORK = 4000000, LEAST_WORK = 1000 };
  const GardenMap *map = opaque;
  int tiles = 0;
  int solvable = 0;
  int undecided = 0;
  int64_t work = SHARED_WORK;
  for (const Board *board = map->boards; board < map->boards + map->board_count; board++) {
    GardenPlan plan = garden_solve(board, work / 2 > LEAST_WORK ? work / 2 : LEAST_WORK);
    work -= plan.visited;
    tiles += garden_count(board->tiles);
    solvable += !plan.tiles_left;
    undecided += !plan.certain;
  }
  cJSON_AddStringToObject(report, "shown_as", map->sight ? "pictures" : "letters");
  cJSON_AddNumberToObject(report, "tiles", tiles);
  cJSON_AddNumberToObject(report, "solvable", solvable);
  cJSON_AddNumberToObject(report, "unsolvable", map->board_count - solvable - undecided);
  cJSON_AddNumberToObject(report, "undecided", undecided);
}

void garden_write_map(const BoardText *boards, size_t count, bool sight, Text *map) {
  text_format(map, "{\n  \"game\": \"garden\",\n  \"sight\": %s,\n  \"boards\": [",
              sight ? "true" : "false");
  for (size_t i = 0; i < count; i++) {
    const char *cell = boards[i].cells;
    text_add(map, i ? ", [" : "[");
    for (int row = 0; row < GARDEN_ROWS; row++) {
      /* Indented and spaced out, so that the file shows the hexagon. */
      text_format(map, "%s\n    %*s", row ? "," : "", GARDEN_ROWS - garden_row_length(row), "");
      for (int column = 0; column < garden_row_length(row); column++)
        text_add_span(map, (Span){(char[]){column ? ' ' : '"', *cell++}, 2});
      text_add_char(map, '"');
    }
    text_add(map, "\n  ]");
  }
  text_add(map, "]\n}\n");
}

typedef struct BoardList {
  BoardText *boards;
  size_t count, capacity;
} BoardList;

static bool read_lines(Span text, BoardList *list, Error *error) {
  int row = 0;
  int number = 1;
  for (Span line; span_line(&text, &line); number++) {
    line = span_trim(line);
    if (!line.length || line.data[0] == '#')
      continue;
    if (!row) {
      if (list->count == GARDEN_BOARD_LIMIT)
        return FAIL(error, "line %d: a map has at most %d boards", number, GARDEN_BOARD_LIMIT);
      RESERVE(list->boards, list->capacity, list->count + 1);
      list->boards[list->count++] = (BoardText){{0}};
    }
    if (!add_row(&list->boards[list->count - 1], row, line, error)) {
      error_prefix(error, "line %d", number);
      return false;
    }
    row = (row + 1) % GARDEN_ROWS;
  }
  return (list->count && !row) ||
         FAIL(error, "a board has %d rows, and the file ends after %d", GARDEN_ROWS, row);
}

bool garden_import(const ImportRequest *request, Text *map, Error *error) {
  BoardList list = {0};
  bool sight = json_bool_or(request->settings, "sight", false);
  bool done = read_lines(request->text, &list, error);
  if (done)
    garden_write_map(list.boards, list.count, sight, map);
  free(list.boards);
  return done;
}
