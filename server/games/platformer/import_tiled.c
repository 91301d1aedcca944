/* Maps of the Tiled editor. Tiled does not say what a tile does, so that is read from names: a
 * tile's class or switched-on property, or else its layer's class or name. */
#include "common/base/alloc.h"
#include "server/games/platformer/import.h"
#include "server/games/platformer/tiled_data.h"

#include <ctype.h>
#include <math.h>

enum { COORDINATE_LIMIT = 1000000, TILES_READ_LIMIT = 64 * LEVEL_AREA_LIMIT, MARK_MOVING = 'M' };

/* The first row with a word that the name holds decides. */
static const struct {
  const char *words;
  char tile;
} vocabulary[] = {
    {"background bg decor decoration scenery sky empty", TILE_EMPTY},
    {"moving mover lift elevator ferry", MARK_MOVING},
    {"oneway way ledge jumpthrough semisolid", TILE_LEDGE},
    {"ladder vine", TILE_LADDER},
    {"rope", TILE_ROPE},
    {"hazard spike lava danger deadly", TILE_HAZARD},
    {"coin gem gold item collectible collectable pickup", TILE_COIN},
    {"enemy enemies monster", MARK_ENEMY},
    {"target", MARK_TARGET},
    {"start player spawn", MARK_START},
    {"exit goal finish door flag", TILE_EXIT},
    {"solid block wall ground collision collide terrain platform", TILE_BLOCK},
};

typedef struct KnownTile {
  uint32_t number;
  char tile;
} KnownTile;

typedef struct TiledImport {
  Draft *draft;
  Vec tile_size;    /* in pixels */
  Spot low, high;   /* the map's extent in its own tiles, with y down */
  KnownTile *known; /* sorted by number */
  size_t known_count, known_capacity;
  bool names_solids; /* then a tile that nothing names is scenery; otherwise it is a block */
  int64_t tiles_read;
} TiledImport;

/* Whether `name` holds `word`, or its plural, as a whole word; "oneWay" is two. */
static bool holds_word(const char *name, Span word) {
  for (const char *at = name; *at; at++) {
    bool begins = at == name || !isalpha((unsigned char)at[-1]) ||
                  (isupper((unsigned char)*at) && islower((unsigned char)at[-1]));
    if (!begins || strncasecmp(at, word.data, word.length) != 0)
      continue;
    const char *end = at + word.length + (tolower((unsigned char)at[word.length]) == 's');
    if (!islower((unsigned char)*end))
      return true;
  }
  return false;
}

static char tile_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(vocabulary); i++) {
    Span words = span_of(vocabulary[i].words);
    for (Span word; (word = span_word(&words)).length;)
      if (holds_word(name, word))
        return vocabulary[i].tile;
  }
  return 0;
}

/* Of a tile, a layer or an object; 0 if nothing says. */
static char meaning_of(Json thing) {
  char tile = tile_named(json_string_or(thing, "class", ""));
  if (!tile)
    tile = tile_named(json_string_or(thing, "type", ""));
  JSON_EACH (property, json_find(thing, "properties"))
    if (!tile && cJSON_IsTrue(json_find(property, "value").item))
      tile = tile_named(json_string(property, "name"));
  return (char)(tile ? tile : tile_named(json_string_or(thing, "name", "")));
}

static int compare_known(const void *a, const void *b) {
  return (int)((const KnownTile *)a)->number - (int)((const KnownTile *)b)->number;
}

static void read_tilesets(TiledImport *import, Json tilesets) {
  RESERVE(import->known, import->known_capacity, 1);
  JSON_EACH (tileset, tilesets) {
    int64_t first = json_integer(tileset, "firstgid", 1, TILED_NUMBER_MASK);
    JSON_EACH (entry, json_find(tileset, "tiles")) {
      KnownTile known = {(uint32_t)(first + json_integer(entry, "id", 0, TILED_NUMBER_MASK)),
                         meaning_of(entry)};
      if (!known.tile)
        continue;
      import->names_solids |= known.tile == TILE_BLOCK;
      RESERVE(import->known, import->known_capacity, import->known_count + 1);
      import->known[import->known_count++] = known;
    }
  }
  qsort(import->known, import->known_count, sizeof *import->known, compare_known);
}

static char known_tile(const TiledImport *import, uint32_t number) {
  const KnownTile *known = bsearch(&(KnownTile){number, 0}, import->known, import->known_count,
                                   sizeof *import->known, compare_known);
  return (char)(known ? known->tile : 0);
}

typedef void LayerVisit(TiledImport *import, Json layer, char meaning);

static void visit_layers(TiledImport *import, Json layers, char inherited, LayerVisit *visit) {
  JSON_EACH (layer, layers) {
    char meaning = meaning_of(layer);
    visit(import, layer, (char)(meaning ? meaning : inherited));
    visit_layers(import, json_find(layer, "layers"), (char)(meaning ? meaning : inherited), visit);
  }
}

static Spot read_pair(Json object, const char *x, const char *y, int least, int most) {
  int first = (int)json_integer(object, x, least, most);
  return (Spot){first, (int)json_integer(object, y, least, most)};
}

/* An infinite map is as large as its chunks. */
static void measure_layer(TiledImport *import, Json layer, char meaning) {
  import->names_solids |= meaning == TILE_BLOCK;
  JSON_EACH (chunk, json_find(layer, "chunks")) {
    Spot low = read_pair(chunk, "x", "y", -COORDINATE_LIMIT, COORDINATE_LIMIT);
    Spot size = read_pair(chunk, "width", "height", 1, LEVEL_SIDE_LIMIT);
    import->low = (Spot){least_of(import->low.x, low.x), least_of(import->low.y, low.y)};
    import->high =
        (Spot){most_of(import->high.x, low.x + size.x), most_of(import->high.y, low.y + size.y)};
  }
}

static Spot level_tile(const TiledImport *import, int x, int y) {
  return (Spot){x - import->low.x, import->high.y - 1 - y};
}

static void paint(TiledImport *import, int x, int y, char tile) {
  Spot spot = level_tile(import, x, y);
  if (tile && tile != TILE_EMPTY)
    platformer_set_tile(&import->draft->level, spot.x, spot.y,
                        (char)(tile == MARK_MOVING ? TILE_LEDGE : tile));
}

static bool may_read(TiledImport *import, Json where, int64_t tiles) {
  if ((import->tiles_read += tiles) > TILES_READ_LIMIT)
    json_fail(where, "the layers and objects cover more than %d tiles in all", TILES_READ_LIMIT);
  return json_ok(where);
}

static void paint_tiles(TiledImport *import, Json layer, Json block, Spot low, char meaning) {
  Spot size = read_pair(block, "width", "height", 1, LEVEL_SIDE_LIMIT);
  if (!may_read(import, block, size.x * size.y))
    return;
  uint32_t *numbers = NEW(uint32_t, (size_t)size.x * size.y);
  platformer_read_tiled_data(layer, json_get(block, "data"), numbers, (size_t)size.x * size.y);
  char unnamed = (char)(meaning ? meaning : import->names_solids ? TILE_EMPTY : TILE_BLOCK);
  for (int i = 0; i < size.x * size.y; i++) {
    char tile = known_tile(import, numbers[i]);
    if (numbers[i] && meaning != TILE_EMPTY)
      paint(import, low.x + i % size.x, low.y + i / size.x, (char)(tile ? tile : unnamed));
  }
  free(numbers);
}

/* In tiles. */
static Vec read_pixels(const TiledImport *import, Json object, const char *x, const char *y) {
  return (Vec){
      json_number_or(object, x, -COORDINATE_LIMIT, COORDINATE_LIMIT, 0) / import->tile_size.x,
      json_number_or(object, y, -COORDINATE_LIMIT, COORDINATE_LIMIT, 0) / import->tile_size.y};
}

static int property_or(Json object, const char *name, int most, int fallback) {
  JSON_EACH (property, json_find(object, "properties"))
    if (!strcasecmp(json_string(property, "name"), name))
      return (int)json_integer(property, "value", 1, most);
  return fallback;
}

/* A line is the path of a platform's left tile, or of an enemy. */
static void add_patrol(TiledImport *import, Json object, Json line, bool deadly) {
  const Level *level = &import->draft->level;
  Vec origin = read_pixels(import, object, "x", "y");
  Patrol patrol = {.deadly = deadly, .speed = property_or(object, "speed", PART_SPEED_LIMIT, 32)};
  patrol.width =
      deadly ? 1 : property_or(object, "width", level->columns, least_of(3, level->columns));
  json_length(line, 2, 2);
  JSON_EACH (point, line) {
    Vec at = vec_add(origin, read_pixels(import, point, "x", "y"));
    Spot tile = level_tile(import, (int)floor(at.x), (int)floor(at.y));
    patrol.from = patrol.to;
    patrol.to = (Spot){within(tile.x, 0, level->columns - patrol.width),
                       within(tile.y, 0, level->rows - 1)};
  }
  Error error;
  if (json_ok(line) && !platformer_draft_add(import->draft, patrol, &error))
    json_fail(object, "%s", error.message);
}

static void paint_object(TiledImport *import, Json object, char layer_meaning) {
  uint32_t number = (uint32_t)json_integer_or(object, "gid", 0, UINT32_MAX, 0) & TILED_NUMBER_MASK;
  char tile = meaning_of(object);
  if (!tile && !(tile = known_tile(import, number)))
    tile = layer_meaning;
  Json line = json_find(object, "polyline");
  if (line.item) {
    if (tile == MARK_ENEMY || tile == MARK_MOVING || tile == TILE_BLOCK)
      add_patrol(import, object, line, tile == MARK_ENEMY);
    return;
  }
  Vec size = read_pixels(import, object, "width", "height");
  Vec low = read_pixels(import, object, "x", "y");
  low.y -= number ? size.y : 0; /* a tile object is placed by its bottom edge */
  /* It fills the tiles whose middles it covers, or else the one at its own middle. */
  Spot first = {(int)lround(low.x), (int)lround(low.y)};
  Spot end = {(int)lround(low.x + size.x), (int)lround(low.y + size.y)};
  if (end.x <= first.x)
    end.x = (first.x = (int)floor(low.x + size.x / 2)) + 1;
  if (end.y <= first.y)
    first.y = (end.y = (int)ceil(low.y + size.y / 2)) - 1;
  if (tile == MARK_START || tile == MARK_TARGET || tile == MARK_ENEMY) {
    first.y = end.y - 1;
    end.x = first.x + 1;
  }
  if (!tile || !may_read(import, object, (int64_t)(end.x - first.x) * (end.y - first.y)))
    return;
  for (int y = first.y; y < end.y; y++)
    for (int x = first.x; x < end.x; x++)
      paint(import, x, y, tile);
}

static void paint_tile_layer(TiledImport *import, Json layer, char meaning) {
  if (json_find(layer, "data").item)
    paint_tiles(import, layer, layer, (Spot){0, 0}, meaning);
  JSON_EACH (chunk, json_find(layer, "chunks"))
    paint_tiles(import, layer, chunk,
                read_pair(chunk, "x", "y", -COORDINATE_LIMIT, COORDINATE_LIMIT), meaning);
}

static void paint_object_layer(TiledImport *import, Json layer, char meaning) {
  JSON_EACH (object, json_find(layer, "objects"))
    paint_object(import, object, meaning);
}

/* The map's own properties are settings, under the names that a map file uses. */
static void read_properties(Json root, Draft *draft) {
  Json settings = {root.document, cJSON_AddObjectToObject(root.item, "map properties")};
  JSON_EACH (property, json_find(root, "properties"))
    cJSON_AddItemToObject(settings.item, json_string(property, "name"),
                          cJSON_Duplicate(json_get(property, "value").item, false));
  if (strchr(draft->level.tiles, MARK_TARGET))
    draft->level.goal = GOAL_CATCH;
  platformer_read_settings(settings, draft);
}

static void read_map(TiledImport *import, Json root) {
  static const char *const orientations[] = {"orthogonal", NULL};
  json_ignore(root);
  json_choice_or(root, "orientation", orientations, 0);
  Spot pixels = read_pair(root, "tilewidth", "tileheight", 1, COORDINATE_LIMIT);
  import->tile_size = (Vec){pixels.x, pixels.y};
  if (json_bool_or(root, "infinite", false)) {
    import->low = (Spot){COORDINATE_LIMIT, COORDINATE_LIMIT};
    import->high = (Spot){-COORDINATE_LIMIT, -COORDINATE_LIMIT};
  } else {
    import->high = read_pair(root, "width", "height", 1, COORDINATE_LIMIT);
  }
  read_tilesets(import, json_find(root, "tilesets"));
  Json layers = json_get(root, "layers");
  visit_layers(import, layers, 0, measure_layer);
  JSON_EACH (tileset, json_find(root, "tilesets"))
    if (json_find(tileset, "source").item && !import->names_solids)
      json_fail(tileset,
                "is in another file, so what its tiles do is unknown; embed it, or name the "
                "layers \"solid\", \"ladders\", \"hazards\" and so on");
  Error error;
  if (!platformer_level_resize(&import->draft->level, import->high.x - import->low.x,
                               import->high.y - import->low.y, &error))
    json_fail(root, "%s", error.message);
  visit_layers(import, layers, 0, paint_tile_layer);
  visit_layers(import, layers, 0, paint_object_layer);
  if (json_ok(root))
    read_properties(root, import->draft);
}

bool platformer_import_tiled(const ImportRequest *request, Text *out, Error *error) {
  Span text = request->text;
  Span content = span_trim(text);
  if (content.length && content.data[0] == '<')
    return FAIL(error, "line 1: this is Tiled's XML; use File > Export As there, and choose JSON");
  JsonDocument *document = json_open(text, error);
  if (!document)
    return false;
  TiledImport import = {.draft = platformer_draft_create()};
  read_map(&import, json_root(document));
  bool done = json_close(document, error) && platformer_supply_ends(&import.draft->level, error) &&
              platformer_write_import(import.draft, request, "Imported from Tiled.", out, error);
  free(import.known);
  platformer_draft_free(import.draft);
  return done;
}
