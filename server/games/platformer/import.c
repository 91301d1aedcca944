/* What all importers share: the things that other formats leave unsaid. */
#include "server/games/platformer/import.h"

#include "common/base/alloc.h"

bool platformer_extend_level(Level *level, int above, int below, Error *error) {
  char *tiles = alloc_string(level->tiles);
  size_t size = (size_t)level->columns * level->rows;
  bool fits = platformer_level_resize(level, level->columns, level->rows + above + below, error);
  if (fits) {
    char *first = level->tiles + above * level->columns;
    memcpy(first, tiles, size);
    memset(first + size, TILE_BLOCK, (size_t)below * level->columns);
  }
  free(tiles);
  return fits;
}

/* Numbers the open tiles that are joined to `first`, and counts them. */
static int number_space(const Level *level, int first, int *spaces, int *queue) {
  int count = 0;
  spaces[first] = first + 1;
  queue[count++] = first;
  for (int done = 0; done < count; done++) {
    int column = queue[done] % level->columns;
    int steps[] = {-level->columns, level->columns, -(column > 0), column + 1 < level->columns};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
      int next = queue[done] + steps[i];
      if (next >= 0 && next < level->columns * level->rows && !spaces[next] &&
          level->tiles[next] != TILE_BLOCK) {
        spaces[next] = first + 1;
        queue[count++] = next;
      }
    }
  }
  return count;
}

/* The empty tiles of the largest open space, and not those of walled-in pockets. */
static bool *find_main_space(const Level *level) {
  int area = level->columns * level->rows;
  int *spaces = NEW(int, area), *queue = NEW(int, area);
  int largest = 0, largest_size = 0;
  for (int i = 0; i < area; i++) {
    int size =
        spaces[i] || level->tiles[i] == TILE_BLOCK ? 0 : number_space(level, i, spaces, queue);
    if (size > largest_size) {
      largest = spaces[i];
      largest_size = size;
    }
  }
  bool *open = NEW(bool, area);
  for (int i = 0; i < area; i++)
    open[i] = spaces[i] == largest && level->tiles[i] == TILE_EMPTY;
  free(spaces);
  free(queue);
  return open;
}

static bool mark_leftmost_floor(Level *level, const bool *open, int below_row) {
  for (int column = 0; column < level->columns; column++) {
    for (int row = 1; row < below_row; row++) {
      char floor = platformer_tile(level, column, row - 1);
      if (open[tile_index(level, column, row)] && (floor == TILE_BLOCK || floor == TILE_LEDGE)) {
        platformer_set_tile(level, column, row, MARK_START);
        return true;
      }
    }
  }
  return false;
}

static void mark_rightmost_column(Level *level, const bool *open) {
  for (int column = level->columns - 1; column >= 0 && !strchr(level->tiles, TILE_EXIT); column--)
    for (int row = 0; row < level->rows; row++)
      if (open[tile_index(level, column, row)] && platformer_tile(level, column, row) == TILE_EMPTY)
        platformer_set_tile(level, column, row, TILE_EXIT);
}

bool platformer_supply_ends(Level *level, Text *notes, Error *error) {
  bool *open = find_main_space(level);
  bool had_start = strchr(level->tiles, MARK_START);
  bool had_goal = strchr(level->tiles, MARK_TARGET) || strchr(level->tiles, TILE_EXIT);
  /* The top of a wall at the left edge is seldom the start. */
  bool has_start = had_start || mark_leftmost_floor(level, open, level->rows / 2) ||
                   mark_leftmost_floor(level, open, level->rows);
  if (notes && !had_start && has_start)
    text_add(notes, "No start was marked, so it is on the leftmost floor.\n");
  if (!had_goal)
    mark_rightmost_column(level, open);
  if (notes && !had_goal && has_start)
    text_add(notes, "No exit was marked, so it is the last open column.\n");
  free(open);
  return has_start || FAIL(error, "there is no floor to start on");
}

/* Each step keeps those before it. */
typedef enum Easing {
  AS_GIVEN,
  WITH_SPRINT,
  WITH_VARIABLE_JUMP,
  WITH_DOUBLE_JUMP,
  WITH_HIGH_JUMP,
  WITHOUT_ENEMIES,
  EASING_COUNT
} Easing;

static const char *const easing_remarks[] = {
    "",
    " It needed sprinting.",
    " It needed sprinting and a variable jump.",
    " It needed sprinting, and a variable and double jump.",
    " It needed sprinting, and a high, variable and double jump.",
    " It needed sprinting, a high, variable and double jump, and its enemies left out.",
    " No route through it was found.",
};

static void ease(Draft *draft, Easing easing, Json settings) {
  Movement *movement = &draft->level.movement;
  platformer_read_settings(settings, draft);
  if (easing >= WITH_SPRINT)
    movement->sprint_speed = within(2 * movement->speed, movement->sprint_speed, BODY_SPEED_LIMIT);
  movement->variable_jump |= easing >= WITH_VARIABLE_JUMP;
  movement->double_jump |= easing >= WITH_DOUBLE_JUMP;
  if (easing >= WITH_HIGH_JUMP)
    movement->jump = least_of(movement->jump * 3 / 2, BODY_SPEED_LIMIT);
  if (easing >= WITHOUT_ENEMIES)
    draft->enemy_speed = 0;
  platformer_read_settings(settings, draft);
}

bool platformer_write_import(Draft *draft, const ImportRequest *request, const char *source,
                             Text *out, Error *error) {
  Draft eased;
  Easing easing = AS_GIVEN;
  for (; easing < EASING_COUNT; easing++) {
    eased = *draft;
    ease(&eased, easing, request->settings);
    PlatformerMap *map = platformer_build_map(&eased, error);
    if (!map)
      return false;
    bool proved = platformer_prove(map, THOROUGH_PROOF_WORK);
    platformer_free_map(map);
    if (proved)
      break;
  }
  if (easing == EASING_COUNT) {
    eased = *draft;
    ease(&eased, AS_GIVEN, request->settings);
  }
  char *comment = alloc_format("%s%s", source, easing_remarks[easing]);
  platformer_write_draft(&eased, comment, out);
  text_format(request->notes, "%s\n", comment);
  free(comment);
  return true;
}
