/* Lays out what a Tiled map holds as a level. */
#include "server/games/platformer/import.h"

#include "common/base/alloc.h"
#include "server/games/platformer/tiled/contents.h"
#include "server/games/platformer/tiled/document.h"

static const char symbols[MEANING_COUNT] = {
    [MEANS_ENEMY] = MARK_ENEMY, [MEANS_HAZARD] = TILE_HAZARD, [MEANS_LADDER] = TILE_LADDER,
    [MEANS_ROPE] = TILE_ROPE,   [MEANS_COIN] = TILE_COIN,     [MEANS_TARGET] = MARK_TARGET,
    [MEANS_START] = MARK_START, [MEANS_EXIT] = TILE_EXIT,     [MEANS_MOVING] = TILE_LEDGE,
    [MEANS_LEDGE] = TILE_LEDGE, [MEANS_BLOCK] = TILE_BLOCK};

typedef struct Layout {
  Contents contents;
  Draft *draft;
  Spot low, high; /* the level's extent in the map's tiles */
} Layout;

static Group *group_at(const Layout *layout, uint32_t index) {
  return &layout->contents.groups[index];
}

static int path_width(const Layout *layout, const Path *path) {
  return group_at(layout, path->group)->meaning == MEANS_ENEMY ? 1
         : path->width                                         ? path->width
                                                               : USUAL_PLATFORM_WIDTH;
}

static void extend(Layout *layout, Spot tile, int width) {
  layout->low = (Spot){least_of(layout->low.x, tile.x), least_of(layout->low.y, tile.y)};
  layout->high =
      (Spot){most_of(layout->high.x, tile.x + width), most_of(layout->high.y, tile.y + 1)};
}

/* An infinite map is stored in padded chunks, so the level is the box round what it keeps. */
static bool size_level(Layout *layout, Error *error) {
  const Contents *contents = &layout->contents;
  layout->low = (Spot){INT32_MAX, INT32_MAX};
  layout->high = (Spot){INT32_MIN, INT32_MIN};
  for (size_t i = 0; i < contents->piece_count; i++)
    if (is_kept(group_at(layout, contents->pieces[i].group)->meaning))
      extend(layout, contents->pieces[i].tile, 1);
  for (size_t i = 0; i < contents->path_count; i++) {
    const Path *path = &contents->paths[i];
    extend(layout, path->from, path_width(layout, path));
    extend(layout, path->to, path_width(layout, path));
  }
  if (layout->low.x == INT32_MAX)
    return FAIL(error, "nothing in the map became part of a level; say what is solid with "
                       "--set block=NAME");
  if (!contents->infinite) {
    layout->low = (Spot){0, 0};
    layout->high = contents->size;
  }
  return platformer_level_resize(&layout->draft->level, layout->high.x - layout->low.x,
                                 layout->high.y - layout->low.y, error);
}

static Spot level_tile(const Layout *layout, Spot tile) {
  return (Spot){tile.x - layout->low.x, layout->high.y - 1 - tile.y};
}

static bool is_inside(const Level *level, Spot tile) {
  return tile.x >= 0 && tile.x < level->columns && tile.y >= 0 && tile.y < level->rows;
}

static void paint_terrain(const Layout *layout) {
  const Contents *contents = &layout->contents;
  Level *level = &layout->draft->level;
  uint32_t *owners = NEW(uint32_t, level->columns * level->rows);
  for (Rank rank = 0; rank < RANK_COUNT; rank++) {
    for (size_t i = 0; i < contents->piece_count; i++) {
      const Piece *piece = &contents->pieces[i];
      Meaning meaning = group_at(layout, piece->group)->meaning;
      if (piece->rank != rank || !is_kept(meaning) || is_mark(meaning))
        continue;
      Spot tile = level_tile(layout, piece->tile);
      int index = tile_index(level, tile.x, tile.y);
      if (level->tiles[index] != TILE_EMPTY && level->tiles[index] != symbols[meaning])
        group_at(layout, owners[index])->remarks[REMARK_COVERED]++;
      level->tiles[index] = symbols[meaning];
      owners[index] = piece->group;
    }
  }
  free(owners);
}

/* An infinite map has no top but the level has a ceiling, so one without a roof gets some sky. */
static bool open_sky(Layout *layout, Error *error) {
  Level *level = &layout->draft->level;
  size_t blocks = strspn(level->tiles, (char[]){TILE_BLOCK, '\0'});
  bool has_roof = blocks >= (size_t)level->columns && level->tiles[blocks];
  return !layout->contents.infinite || has_roof ||
         platformer_extend_level(level, SKY_ROWS, 0, error);
}

/* The nearest empty tile within `reach`; of equally near ones, the highest. */
static bool find_room(const Level *level, Spot *tile, int reach) {
  Spot wanted = *tile;
  int nearest = INT32_MAX;
  for (int y = least_of(wanted.y + reach, level->rows - 1); y >= most_of(wanted.y - reach, 0);
       y--) {
    for (int x = most_of(wanted.x - reach, 0); x <= least_of(wanted.x + reach, level->columns - 1);
         x++) {
      int distance = abs(x - wanted.x) + abs(y - wanted.y);
      if (distance < nearest && platformer_tile(level, x, y) == TILE_EMPTY) {
        nearest = distance;
        *tile = (Spot){x, y};
      }
    }
  }
  return nearest < INT32_MAX;
}

/* A tile holds one symbol, and a mark must not make a hole in the terrain. */
static void place_marks(const Layout *layout, Meaning meaning) {
  const Contents *contents = &layout->contents;
  Level *level = &layout->draft->level;
  bool is_single = meaning == MEANS_START || meaning == MEANS_TARGET;
  int seen = 0;
  for (size_t i = 0; i < contents->piece_count; i++) {
    Group *group = group_at(layout, contents->pieces[i].group);
    if (group->meaning != meaning)
      continue;
    Spot wanted = level_tile(layout, contents->pieces[i].tile), tile = wanted;
    if (is_single)
      tile = (Spot){within(tile.x, 0, level->columns - 1), within(tile.y, 0, level->rows - 1)};
    if (is_single && seen++) {
      group->remarks[REMARK_NOT_FIRST]++;
    } else if (!is_inside(level, tile)) {
      group->remarks[REMARK_OUTSIDE]++;
    } else if (!find_room(level, &tile, is_single ? LEVEL_SIDE_LIMIT : 1)) {
      group->remarks[REMARK_NO_ROOM]++;
    } else {
      group->remarks[REMARK_MOVED] += !same_spot(tile, wanted);
      platformer_set_tile(level, tile.x, tile.y, symbols[meaning]);
    }
  }
}

/* A line is the path of a platform's left tile, or of an enemy. */
static bool add_patrols(const Layout *layout, Error *error) {
  const Level *level = &layout->draft->level;
  for (size_t i = 0; i < layout->contents.path_count; i++) {
    const Path *path = &layout->contents.paths[i];
    Group *group = group_at(layout, path->group);
    int width = least_of(path_width(layout, path), level->columns);
    Spot ends[] = {level_tile(layout, path->from), level_tile(layout, path->to)};
    bool moved = false;
    for (Spot *end = ends; end < ends + COUNT_OF(ends); end++) {
      Spot inside = {within(end->x, 0, level->columns - width), within(end->y, 0, level->rows - 1)};
      moved |= !same_spot(inside, *end);
      *end = inside;
    }
    group->remarks[REMARK_MOVED] += moved;
    Patrol patrol = {group->meaning == MEANS_ENEMY, ends[0], ends[1], width,
                     path->speed ? path->speed : USUAL_PATROL_SPEED};
    if (!platformer_draft_add(layout->draft, patrol, error))
      return false;
  }
  return true;
}

static bool lay_out(Layout *layout, Error *error) {
  static const Meaning marks[] = {MEANS_START, MEANS_TARGET, MEANS_ENEMY, MEANS_COIN};
  if (!size_level(layout, error))
    return false;
  paint_terrain(layout);
  if (!open_sky(layout, error))
    return false;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    place_marks(layout, marks[i]);
  if (strchr(layout->draft->level.tiles, MARK_TARGET))
    layout->draft->level.goal = GOAL_CATCH;
  return add_patrols(layout, error);
}

typedef struct MapProperties {
  Draft *draft;
  Text *notes;
} MapProperties;

/* The map's own properties are settings, under the names that a map file uses. Another game's
 * "gravity" is in other units, so a value that makes no sense here is left out. */
static void apply_property(void *context, const char *name, const char *value, bool is_enum) {
  (void)is_enum;
  const MapProperties *properties = context;
  text_format(properties->notes, "The map's property %s was ", span_quote(span_of(name)).text);
  if (!platformer_is_setting(name)) {
    text_add(properties->notes, "left out, as it is no setting.\n");
    return;
  }
  JsonDocument *document = json_adopt(cJSON_CreateObject());
  cJSON_AddItemToObject(json_root(document).item, name, map_setting_value(value));
  Draft changed = *properties->draft;
  platformer_read_settings(json_root(document), &changed);
  Error error;
  if (json_close(document, &error)) {
    *properties->draft = changed;
    text_add(properties->notes, "taken as a setting.\n");
  } else {
    text_format(properties->notes, "left out: %s.\n", error.message);
  }
}

static void apply_properties(Json map, Draft *draft, Text *notes) {
  Movement usual = draft->level.movement;
  tiled_visit_properties(json_find(map, "properties"), apply_property,
                         &(MapProperties){draft, notes});
  Error error;
  if (!platformer_check_movement(&draft->level.movement, &error)) {
    draft->level.movement = usual;
    text_format(notes, "The map's settings of movement were left out after all: %s.\n",
                error.message);
  }
}

static bool supply_ends(Level *level, Text *notes, Error *error) {
  return platformer_supply_ends(level, notes, error) ||
         FAIL(error, "there is no floor to start on; say what is what with --set block=NAME and "
                     "--set scenery=NAME");
}

bool platformer_import_tiled(const ImportRequest *request, Text *out, Error *error) {
  JsonDocument *document = tiled_open(request->text, "map", error);
  if (!document)
    return false;
  Json map = json_root(document);
  Layout layout = {.draft = platformer_draft_create()};
  tiled_read_contents(map, request, &layout.contents);
  if (json_ok(map)) {
    Error cause;
    bool laid_out = lay_out(&layout, &cause);
    tiled_report(&layout.contents, request->notes);
    if (laid_out)
      apply_properties(map, layout.draft, request->notes);
    else
      json_fail(map, "%s", cause.message);
  }
  bool done = json_close(document, error) && json_ok(request->settings) &&
              supply_ends(&layout.draft->level, request->notes, error) &&
              platformer_write_import(layout.draft, request, "Imported from Tiled.", out, error);
  tiled_free_contents(&layout.contents);
  platformer_draft_free(layout.draft);
  return done;
}
