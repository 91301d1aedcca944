#include "common/games/platformer/level.h"

#include "common/base/alloc.h"

#include <string.h>

const char *const platformer_goal_names[] = {"exit", "collect", "catch", NULL};

bool platformer_level_resize(Level *level, int64_t columns, int64_t rows, Error *error) {
  if (columns < 1 || rows < 1)
    return FAIL(error, "the level has no tiles");
  if (columns > LEVEL_SIDE_LIMIT || rows > LEVEL_SIDE_LIMIT || columns * rows > LEVEL_AREA_LIMIT)
    return FAIL(error, "the level is %lld by %lld tiles; the limit is %d a side and %d in all",
                (long long)columns, (long long)rows, LEVEL_SIDE_LIMIT, LEVEL_AREA_LIMIT);
  level->columns = (int)columns;
  level->rows = (int)rows;
  free(level->tiles);
  level->tiles = NEW(char, columns *rows + 1);
  memset(level->tiles, TILE_EMPTY, (size_t)(columns * rows));
  return true;
}

void platformer_level_free(Level *level) {
  free(level->tiles);
  free(level->track);
  free(level->contacts);
  free(level->parts_by_column);
  free(level->parts_by_row);
}

static int modulo(int value, int period) {
  return (value % period + period) % period;
}

char platformer_tile(const Level *level, int column, int row) {
  if (column < 0 || column >= level->columns) {
    if (!level->wraps)
      return TILE_BLOCK;
    column = modulo(column, level->columns);
  }
  if (row < 0 || row >= level->rows)
    return row < 0 ? TILE_EMPTY : TILE_BLOCK;
  return level->tiles[tile_index(level, column, row)];
}

void platformer_set_tile(Level *level, int column, int row, char symbol) {
  if (column >= 0 && column < level->columns && row >= 0 && row < level->rows)
    level->tiles[tile_index(level, column, row)] = symbol;
}

static unsigned tile_contacts(const Level *level, int column, int row) {
  switch (platformer_tile(level, column, row)) {
  case TILE_BLOCK:
    return CONTACT_BLOCK;
  case TILE_LEDGE:
    return CONTACT_LEDGE;
  case TILE_LADDER:
  case TILE_ROPE: {
    char above = platformer_tile(level, column, row + 1);
    return CONTACT_LADDER | (above == TILE_LADDER || above == TILE_ROPE ? 0 : CONTACT_LEDGE);
  }
  case TILE_HAZARD:
    return CONTACT_HAZARD;
  case TILE_EXIT:
    return CONTACT_EXIT;
  case TILE_COIN:
    return CONTACT_COIN;
  default:
    return 0;
  }
}

/* The tiles from `first` to `last` that a contact slot stands for. */
typedef struct Cover {
  int first, last;
} Cover;

static Cover slot_cover(int slot, int size) {
  int extra = (size - 1) >> TILE_SHIFT;
  int first = (slot - extra) / 2;
  return (Cover){first - 1, slot - first - 1};
}

/* One look-up then answers for the whole body, which is what makes a step cheap. */
static void index_contacts(Level *level) {
  int across = contact_slot((level->columns + 1) * TILE, level->body_width) + 1;
  int up = contact_slot((level->rows + 1) * TILE, level->body_height) + 1;
  free(level->contacts);
  level->contacts = NEW(uint8_t, (size_t)across * up);
  level->contact_stride = across;
  for (int y = 0; y < up; y++) {
    Cover rows = slot_cover(y, level->body_height);
    for (int x = 0; x < across; x++) {
      Cover columns = slot_cover(x, level->body_width);
      unsigned contacts = 0;
      for (int row = rows.last; row >= rows.first; row--) {
        contacts &= ~(unsigned)CONTACT_LEDGE;
        for (int column = columns.first; column <= columns.last; column++)
          contacts |= tile_contacts(level, column, row);
      }
      level->contacts[y * across + x] = (uint8_t)contacts;
    }
  }
}

static void note_exit(Level *level, Spot tile) {
  level->exit_low =
      (Spot){least_of(level->exit_low.x, tile.x), least_of(level->exit_low.y, tile.y)};
  level->exit_high = (Spot){most_of(level->exit_high.x, tile.x + TILE),
                            most_of(level->exit_high.y, tile.y + TILE)};
}

bool platformer_index_tiles(Level *level, Error *error) {
  if (level->body_width > level->columns * TILE || level->body_height > level->rows * TILE)
    return FAIL(error, "the body is larger than the level");
  if (level->wraps && level->columns * TILE < 2 * BODY_SIZE_LIMIT)
    return FAIL(error, "a level that wraps needs at least %d columns", 2 * BODY_SIZE_LIMIT / TILE);
  level->coin_count = 0;
  level->exit_low = (Spot){level->columns * TILE, level->rows * TILE};
  level->exit_high = (Spot){0, 0};
  for (int row = 0; row < level->rows; row++) {
    for (int column = 0; column < level->columns; column++) {
      char symbol = platformer_tile(level, column, row);
      Spot tile = {column * TILE, row * TILE};
      if (symbol == TILE_EXIT)
        note_exit(level, tile);
      if (symbol != TILE_COIN)
        continue;
      if (level->coin_count == LEVEL_COIN_LIMIT)
        return FAIL(error, "there are more than %d coins", LEVEL_COIN_LIMIT);
      level->coins[level->coin_count++] = tile;
    }
  }
  int area = level->columns * level->rows;
  if (level->goal == GOAL_COLLECT && level->coin_count * area > LEVEL_HUNT_LIMIT)
    return FAIL(error, "a level of %d tiles may have at most %d coins to collect, not %d", area,
                LEVEL_HUNT_LIMIT / area, level->coin_count);
  index_contacts(level);
  return true;
}

/* Adds a part to the sets of the lines that hold positions `low` to `high`. */
static void mark_lines(PartSet *lines, int count, bool wraps, int low, int high, int part) {
  for (int line = low / TILE - 1; line <= high / TILE; line++) {
    int index = wraps ? modulo(line, count) : within(line, 0, count - 1);
    lines[index].words[part / 64] |= UINT64_C(1) << part % 64;
  }
}

void platformer_index_parts(Level *level) {
  free(level->parts_by_column);
  free(level->parts_by_row);
  level->parts_by_column = NEW(PartSet, level->columns);
  level->parts_by_row = NEW(PartSet, level->rows);
  for (int i = 0; i < level->part_count; i++) {
    const MovingPart *part = &level->parts[i];
    /* A platform is looked up from where a move starts, and an enemy from where it ends. */
    int beside = part->deadly ? 0 : top_speed(&level->movement);
    mark_lines(level->parts_by_column, level->columns, level->wraps,
               least_of(part->from.x, part->to.x) - level->body_width - beside,
               most_of(part->from.x, part->to.x) + part->width + beside, i);
    int below = part->deadly ? level->body_height : 0;
    int above = part->deadly ? ENEMY_SIZE : level->movement.jump + PART_SPEED_LIMIT;
    mark_lines(level->parts_by_row, level->rows, false, least_of(part->from.y, part->to.y) - below,
               most_of(part->from.y, part->to.y) + above, i);
  }
}
