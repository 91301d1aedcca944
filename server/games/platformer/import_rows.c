/* Levels kept as rows of text, as in the Video Game Level Corpus. */
#include "common/base/alloc.h"
#include "server/games/platformer/import.h"
#include "server/games/platformer/roam.h"

/* Symbols of a format, and what each becomes. A list ends with a row of zeros. */
typedef struct Legend {
  const char *symbols;
  char tile;
} Legend;

/* Marks that an importer replaces before it is done. */
enum { MARK_DOOR = 'D', MARK_RAIL = 'M' };

static char translate(const Legend *legend, char symbol) {
  for (; legend->symbols; legend++)
    if (strchr(legend->symbols, symbol))
      return legend->tile;
  return 0;
}

/* Blank lines, and spaces round a row, mean nothing in these formats. */
static bool next_row(Span *rest, Span *row, int *line_number) {
  while (span_line(rest, row)) {
    ++*line_number;
    *row = span_trim(*row);
    if (row->length)
      return true;
  }
  return false;
}

static bool read_rows(Span text, const Legend *legend, Level *level, Error *error) {
  int64_t rows = 0;
  size_t columns = 0;
  int line = 0;
  Span row;
  for (Span rest = text; next_row(&rest, &row, &line); rows++) {
    for (size_t i = 0; i < row.length; i++)
      if (!translate(legend, row.data[i]))
        return FAIL(error, "line %d, column %zu: %s starts with no symbol of this format", line,
                    i + 1, span_quote((Span){row.data + i, row.length - i}).text);
    if (rows && row.length != columns)
      return FAIL(error, "line %d has %zu tiles, but the lines before it have %zu", line,
                  row.length, columns);
    columns = row.length;
  }
  if (!platformer_level_resize(level, (int64_t)columns, rows, error))
    return false;
  for (char *tile = level->tiles; next_row(&text, &row, &line);)
    for (size_t i = 0; i < row.length; i++)
      *tile++ = translate(legend, row.data[i]);
  return true;
}

/* A format's own steps between reading and writing. They may add to the map's comment. */
typedef bool Completion(Draft *draft, const ImportRequest *request, Text *comment, Error *error);

static bool import_rows(const ImportRequest *request, const Legend *legend, Completion *complete,
                        Text *out, Error *error) {
  Draft *draft = platformer_draft_create();
  Text comment = {0};
  bool done = read_rows(request->text, legend, &draft->level, error) &&
              complete(draft, request, &comment, error) &&
              platformer_write_import(draft, request, text_string(&comment), out, error);
  text_free(&comment);
  platformer_draft_free(draft);
  return done;
}

static bool complete_smb(Draft *draft, const ImportRequest *request, Text *comment, Error *error) {
  Level *level = &draft->level;
  text_add(comment, "Imported from Super Mario Bros. rows.");
  if (!platformer_extend_level(level, SKY_ROWS, 0, error))
    return false;
  /* A flag is one mark at its foot, and is passed at any height. */
  const char *flag = strchr(level->tiles, TILE_EXIT);
  int column = flag ? (int)(flag - level->tiles) % level->columns : 0;
  for (int row = 0; flag && row < level->rows; row++)
    if (platformer_tile(level, column, row) == TILE_EMPTY)
      platformer_set_tile(level, column, row, TILE_EXIT);
  return platformer_supply_ends(level, request->notes, error);
}

bool platformer_import_smb(const ImportRequest *request, Text *out, Error *error) {
  static const Legend legend[] = {
      {"XS?Q<>[]Bb#@!CULDtT*", TILE_BLOCK},
      {"-|12", TILE_EMPTY},
      {"%", TILE_LEDGE},
      {"o", TILE_COIN},
      {"EgGkKrRyY", MARK_ENEMY},
      {"M", MARK_START},
      {"F", TILE_EXIT},
      {0},
  };
  return import_rows(request, legend, complete_smb, out, error);
}

/* The start is the foot of the lowest door, and the exit is the highest. The rest are open. */
static bool mark_doors(Level *level, Error *error) {
  char *highest = strchr(level->tiles, MARK_DOOR);
  char *lowest = strrchr(level->tiles, MARK_DOOR);
  if (!highest || lowest - highest <= level->columns)
    return FAIL(error, "a level needs a door (D) to start at, and a higher one to leave by");
  *lowest = MARK_START;
  *highest = TILE_EXIT;
  if (highest[level->columns] == MARK_DOOR)
    highest[level->columns] = TILE_EXIT;
  for (char *door = highest; (door = strchr(door, MARK_DOOR));)
    *door = TILE_EMPTY;
  return true;
}

/* A row of marks is the path of one platform. One too short to move along is a ledge. */
static bool launch_ferries(Draft *draft, bool moving, Error *error) {
  Level *level = &draft->level;
  for (char *first = level->tiles; (first = strchr(first, MARK_RAIL));) {
    int index = (int)(first - level->tiles);
    Spot left = {index % level->columns, level->rows - 1 - index / level->columns};
    int length = least_of((int)strspn(first, "M"), level->columns - left.x);
    bool moves = moving && length > USUAL_PLATFORM_WIDTH;
    memset(first, moves ? TILE_EMPTY : TILE_LEDGE, (size_t)length);
    Spot right = {left.x + length - USUAL_PLATFORM_WIDTH, left.y};
    bool from_right = draft->patrol_count % 2;
    Patrol ferry = {false, from_right ? right : left, from_right ? left : right,
                    USUAL_PLATFORM_WIDTH, USUAL_PATROL_SPEED};
    if (moves && !platformer_draft_add(draft, ferry, error))
      return false;
  }
  return true;
}

static bool complete_kid_icarus(Draft *draft, const ImportRequest *request, Text *comment,
                                Error *error) {
  text_add(comment, "Imported from Kid Icarus rows.");
  draft->level.wraps = true;
  return mark_doors(&draft->level, error) &&
         launch_ferries(draft, json_bool_or(request->settings, "moving", true), error);
}

bool platformer_import_kid_icarus(const ImportRequest *request, Text *out, Error *error) {
  static const Legend legend[] = {
      {"#", TILE_BLOCK},
      {"-", TILE_EMPTY},
      {"T", TILE_LEDGE},
      {"H", TILE_HAZARD},
      {"D", MARK_DOOR},
      {"M", MARK_RAIL},
      {0},
  };
  return import_rows(request, legend, complete_kid_icarus, out, error);
}

static bool complete_lode_runner(Draft *draft, const ImportRequest *request, Text *comment,
                                 Error *error) {
  text_add(comment, "Imported from Lode Runner rows.");
  draft->level.goal = GOAL_COLLECT;
  platformer_read_settings(request->settings, draft);
  int dropped = 0;
  /* The bottom edge of the screen is a floor. */
  Level *level = &draft->level;
  bool has_floor =
      strspn(level->tiles + (level->rows - 1) * level->columns, "#") == (size_t)level->columns;
  if (!platformer_extend_level(level, 0, !has_floor, error) ||
      !platformer_settle_hunt(draft, &dropped, error))
    return false;
  if (dropped)
    text_format(comment, " Gold that needs digging was left out: %d.", dropped);
  return true;
}

bool platformer_import_lode_runner(const ImportRequest *request, Text *out, Error *error) {
  static const Legend legend[] = {
      {"Bb", TILE_BLOCK}, {".", TILE_EMPTY}, {"#", TILE_LADDER}, {"-", TILE_ROPE},
      {"G", TILE_COIN},   {"E", MARK_ENEMY}, {"M", MARK_START},  {0},
  };
  return import_rows(request, legend, complete_lode_runner, out, error);
}
