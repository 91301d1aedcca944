#include "server/games/platformer/tiled/assets.h"

#include "common/base/alloc.h"
#include "common/base/hash_map.h"
#include "server/games/platformer/tiled/data.h"
#include "server/games/platformer/tiled/document.h"

enum { ASSET_LIMIT = 1000, TEXT_LIMIT = 64 << 20 };

/* One tileset or one template. */
typedef struct Asset {
  const char *kind;
  char *path;             /* from the map's folder; NULL if the map holds it */
  JsonDocument *document; /* kept open, since shapes are read from it where they are placed */
  size_t text_length;
  Tileset tileset;
  Template template;
} Asset;

static Asset *add_asset(Assets *assets, const char *kind, Json where) {
  if (assets->count == ASSET_LIMIT)
    json_fail(where, "the map uses more than %d tilesets and templates", ASSET_LIMIT);
  Asset *asset = NEW(Asset, 1);
  asset->kind = kind;
  asset->template.object = (Json){where.document, NULL};
  assets->all = alloc_reserve(assets->all, &assets->capacity, assets->count + 1, sizeof(Asset *));
  return assets->all[assets->count++] = asset;
}

static void fail_in(Json where, const char *path, const Error *error) {
  json_fail(where, "%s: %s", span_quote(span_of(path)).text, error->message);
}

static Vec read_size(Json thing, const char *x, const char *y, Vec fallback) {
  return (Vec){json_number_or(thing, x, 0, TILED_COORDINATE_LIMIT, fallback.x),
               json_number_or(thing, y, 0, TILED_COORDINATE_LIMIT, fallback.y)};
}

/* Without folder or extension. */
static char *bare_name(const char *path) {
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  return alloc_format("%.*s", (int)strcspn(name, "."), name);
}

static TileType read_type(const Assets *assets, const Tileset *tileset, Json tile, uint32_t id) {
  TileType type = {.id = id, .label = tiled_label(tile, NULL, assets->choices)};
  Vec picture_size = read_size(tile, "imagewidth", "imageheight", tileset->tile_size);
  type.size = read_size(tile, "width", "height", picture_size);
  char *picture = bare_name(json_string_or(tile, "image", ""));
  type.picture = tiled_label_of_name(picture, assets->choices);
  free(picture);
  type.shapes = json_find(json_find(tile, "objectgroup"), "objects");
  JSON_EACH (shape, type.shapes) {
    Label label = tiled_label(shape, NULL, assets->choices);
    tiled_label_add_shape(&type.label, &label);
  }
  return type;
}

static int compare_types(const void *a, const void *b) {
  return (int)((const TileType *)a)->id - (int)((const TileType *)b)->id;
}

static cJSON *first_member(Json table) {
  return table.item && cJSON_IsObject(table.item) ? table.item->child : NULL;
}

/* Before Tiled 1.2, "tiles" and "tileproperties" were objects with the ids for keys. This rewrites
 * them as today's list. */
static void list_old_tiles(Json source) {
  Json tiles = json_find(source, "tiles"), properties = json_find(source, "tileproperties");
  if (cJSON_IsArray(tiles.item))
    return;
  cJSON *list = cJSON_CreateArray(), **listed = NULL;
  size_t count = 0, capacity = 0;
  HashMap places = {0}; /* of each id in `listed`, plus 1 */
  for (int has_properties = 0; has_properties < 2; has_properties++) {
    for (cJSON *entry = first_member(has_properties ? properties : tiles); entry;
         entry = entry->next) {
      long id = strtol(entry->string, NULL, 10);
      uint64_t *place = hash_map_at(&places, (uint64_t)id);
      listed = alloc_reserve(listed, &capacity, count + 1, sizeof(cJSON *));
      if (!*place) {
        listed[count] = has_properties ? cJSON_CreateObject() : cJSON_Duplicate(entry, true);
        cJSON_AddNumberToObject(listed[count], "id", (double)id);
        cJSON_AddItemToArray(list, listed[count]);
        *place = ++count;
      }
      if (has_properties)
        cJSON_AddItemToObject(listed[*place - 1], "properties", cJSON_Duplicate(entry, true));
    }
  }
  free(listed);
  free(places.entries);
  cJSON_DeleteItemFromObject(source.item, "tiles");
  cJSON_AddItemToObject(source.item, "tiles", list);
}

static void read_tileset(const Assets *assets, Tileset *tileset, Json source) {
  static const char *const alignments[] = {"topleft",     "top",         "topright",   "left",
                                           "center",      "right",       "bottomleft", "bottom",
                                           "bottomright", "unspecified", NULL};
  enum { BOTTOM_LEFT = 6, UNSPECIFIED = 9 };
  int alignment = json_choice_or(source, "objectalignment", alignments, UNSPECIFIED);
  div_t place = div(alignment == UNSPECIFIED ? BOTTOM_LEFT : alignment, 3);
  tileset->anchor = (Vec){place.rem / 2.0, place.quot / 2.0};
  tileset->tile_size = read_size(source, "tilewidth", "tileheight", (Vec){0, 0});
  Json offset = json_find(source, "tileoffset");
  tileset->offset = (Vec){tiled_number_or(offset, "x", 0), tiled_number_or(offset, "y", 0)};
  tileset->fits_grid = !strcmp(json_string_or(source, "tilerendersize", ""), "grid");
  tileset->keeps_aspect = !strcmp(json_string_or(source, "fillmode", ""), "preserve-aspect-fit");

  /* A name such as "lava_world" says nothing of each tile, so only --set looks at it. */
  tileset->name = alloc_string(json_string_or(source, "name", ""));
  cJSON_DeleteItemFromObject(source.item, "name");
  cJSON_DeleteItemFromObject(source.item, "type");
  tileset->label = tiled_label(source, tileset->name, assets->choices);

  list_old_tiles(source);
  Json tiles = json_find(source, "tiles");
  tileset->types = NEW(TileType, json_length(tiles, 0, TILED_COORDINATE_LIMIT) + 1);
  JSON_EACH (tile, tiles)
    tileset->types[tileset->type_count++] =
        read_type(assets, tileset, tile, (uint32_t)json_integer(tile, "id", 0, TILED_NUMBER_MASK));
  qsort(tileset->types, tileset->type_count, sizeof *tileset->types, compare_types);
}

/* Gives the asset of the file that `source` names from the folder of the file `referrer`. `*fresh`
 * is the file's root if it has just been opened, and is yet to be read. */
static Asset *open_file(Assets *assets, const char *kind, Json source, const char *referrer,
                        Json *fresh) {
  const char *name = json_as_string(source), *slash = strrchr(referrer, '/');
  int folder_length = slash && *name != '/' ? (int)(slash + 1 - referrer) : 0;
  char *path = alloc_format("%.*s%s", folder_length, referrer, name);
  for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
    *backslash = '/';
  *fresh = (Json){0};
  size_t total_length = 0;
  for (size_t i = 0; i < assets->count; i++) {
    Asset *known = assets->all[i];
    if (known->path && !strcmp(known->path, path) && !strcmp(known->kind, kind)) {
      free(path);
      return known;
    }
    total_length += known->text_length;
  }
  Asset *asset = add_asset(assets, kind, source);
  asset->path = path;
  Span text = {0};
  Error error;
  if (total_length > TEXT_LIMIT)
    json_fail(source, "the tilesets and templates hold more than %d MB", TEXT_LIMIT >> 20);
  else if (!map_find_file(assets->files, path, &text, &error))
    asset->tileset.missing = asset->template.missing = alloc_string(error.message);
  else if ((asset->document = tiled_open(text, kind, &error)))
    *fresh = json_root(asset->document);
  else
    fail_in(source, path, &error);
  asset->text_length = text.length;
  return asset;
}

static const Tileset *load_tileset(Assets *assets, Json entry, const char *referrer) {
  Json source = json_find(entry, "source"), root = entry;
  Asset *asset = source.item ? open_file(assets, "tileset", source, referrer, &root)
                             : add_asset(assets, "tileset", entry);
  if (cJSON_IsObject(root.item))
    read_tileset(assets, &asset->tileset, root);
  return &asset->tileset;
}

static TilesetRange load_range(Assets *assets, Json entry, const char *referrer) {
  uint32_t first = (uint32_t)json_integer(entry, "firstgid", 1, TILED_NUMBER_MASK);
  return (TilesetRange){first, load_tileset(assets, entry, referrer)};
}

static int compare_ranges(const void *a, const void *b) {
  return (int)((const TilesetRange *)a)->first - (int)((const TilesetRange *)b)->first;
}

void assets_read_tilesets(Assets *assets, Json tilesets) {
  assets->ranges = NEW(TilesetRange, json_length(tilesets, 0, ASSET_LIMIT) + 1);
  JSON_EACH (entry, tilesets)
    assets->ranges[assets->range_count++] = load_range(assets, entry, "");
  qsort(assets->ranges, assets->range_count, sizeof *assets->ranges, compare_ranges);
}

static TileUse find_tile(const TilesetRange *ranges, size_t count, uint32_t number) {
  TileUse use = {.number = number & TILED_NUMBER_MASK ? number : 0};
  while (count && ranges[count - 1].first > (number & TILED_NUMBER_MASK))
    count--;
  if (!count)
    return use;
  use.tileset = ranges[count - 1].tileset;
  use.id = (number & TILED_NUMBER_MASK) - ranges[count - 1].first;
  if (use.tileset->types)
    use.type = bsearch(&(TileType){.id = use.id}, use.tileset->types, use.tileset->type_count,
                       sizeof *use.type, compare_types);
  return use;
}

TileUse assets_tile(const Assets *assets, uint32_t number) {
  return find_tile(assets->ranges, assets->range_count, number);
}

const Template *assets_template(Assets *assets, Json path) {
  Json root;
  Asset *asset = open_file(assets, "template", path, "", &root);
  Template *template = &asset->template;
  if (!root.item)
    return template;
  template->object = json_get(root, "object");
  template->label = tiled_label(template->object, NULL, assets->choices);
  Json tileset = json_find(root, "tileset");
  TilesetRange range = tileset.item ? load_range(assets, tileset, asset->path) : (TilesetRange){0};
  template->tile = find_tile(&range, tileset.item != NULL,
                             (uint32_t)json_integer_or(template->object, "gid", 0, UINT32_MAX, 0));
  return template;
}

void assets_close(Assets *assets, Json map) {
  for (size_t i = 0; i < assets->count; i++) {
    Asset *asset = assets->all[i];
    Error error;
    if (asset->document && !json_close(asset->document, &error))
      fail_in(map, asset->path, &error);
    free(asset->tileset.missing);
    free(asset->tileset.name);
    free(asset->tileset.types);
    free(asset->path);
    free(asset);
  }
  free(assets->all);
  free(assets->ranges);
}
