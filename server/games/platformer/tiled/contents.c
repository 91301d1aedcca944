/* Walks a map's layers. */
#include "server/games/platformer/tiled/placement.h"

#include "common/base/alloc.h"
#include "common/base/hash_map.h"
#include "server/games/platformer/tiled/data.h"
#include "server/games/platformer/tiled/document.h"

enum {
  LAYER_LIMIT = 10000,
  NAMED_GROUP_LIMIT = 24, /* of a layer; further names share a row of the report */
};

/* A layer, with what it inherits from its groups. */
typedef struct Layer {
  Json source;
  const char *name;
  Label label;
  Meaning meaning;
  Vec offset; /* in pixels */
  bool is_collision, is_hidden, has_parallax;
  bool is_chosen, is_shown; /* by the user */
  size_t first_group;
  bool has_flagged_tiles;
} Layer;

static uint32_t find_group(Reader *reader, const Layer *layer, Group wanted, const char *name) {
  Contents *contents = reader->contents;
  bool is_full = contents->group_count - layer->first_group >= NAMED_GROUP_LIMIT;
  for (size_t i = layer->first_group; i < contents->group_count; i++) {
    const Group *group = &contents->groups[i];
    if (group->meaning == wanted.meaning && group->reason == wanted.reason &&
        group->by_layer == wanted.by_layer && !strcmp(group->name, name))
      return (uint32_t)i;
  }
  if (is_full && strcmp(name, "...") != 0)
    return find_group(reader, layer, wanted, "...");
  wanted.layer = alloc_string(layer->name);
  wanted.name = alloc_string(name);
  RESERVE(contents->groups, contents->group_capacity, contents->group_count + 1);
  contents->groups[contents->group_count] = wanted;
  return (uint32_t)contents->group_count++;
}

/* Finds the thing's group. `labels` need not have the tile's. */
static void classify(Thing *thing, Layer *layer, Labels labels, const char *missing) {
  Reader *reader = thing->reader;
  const TileUse *tile = &thing->tile;
  Group group = {.unit = labels.object ? "object" : "tile"};
  Label numbered = {0};
  if (tile->tileset && tile->tileset->name) {
    char *name = alloc_format("%s:%u", tile->tileset->name, tile->id);
    numbered = tiled_label_of_name(name, &reader->choices);
    free(name);
  }
  labels.tile = numbered.chosen ? &numbered : tile->type ? &tile->type->label : NULL;
  labels.picture = tile->type ? &tile->type->picture : NULL;
  labels.tileset = tile->tileset ? &tile->tileset->label : NULL;
  labels.layer = layer->meaning;
  Reading reading = tiled_resolve(&labels);
  if (!missing && tile->tileset)
    missing = tile->tileset->missing;
  if (missing && layer->meaning != MEANS_SCENERY) {
    if (!reader->skips_missing)
      json_fail(thing->source,
                "needs a tileset or template that cannot be read: %s; put it in place, or go by "
                "the layers' names alone with --set skip_missing=true",
                missing);
    reading.name = *reading.name ? reading.name : "(from a missing file)";
  }
  group.meaning = reading.meaning;
  group.reason = reading.reason;
  group.by_layer = reading.by_layer;
  layer->has_flagged_tiles |= reading.flagged && !labels.object;
  reader->names_solids |=
      reading.meaning == MEANS_BLOCK && (!labels.object || layer->meaning == MEANS_BLOCK);
  thing->group = find_group(reader, layer, group, reading.name);
}

static Spot read_pair(Json object, const char *x, const char *y, int least) {
  int first = (int)json_integer(object, x, least, TILED_COORDINATE_LIMIT);
  return (Spot){first, (int)json_integer(object, y, least, TILED_COORDINATE_LIMIT)};
}

/* `block` is the layer itself or one of its chunks. `groups` keeps each tile's group, plus 1. */
static void read_tiles(Reader *reader, Layer *layer, Json block, Spot corner, HashMap *groups) {
  Spot size = read_pair(block, "width", "height", 1);
  size_t count = (size_t)size.x * (size_t)size.y;
  if (!tiled_spend(reader, block, (double)count))
    return;
  uint32_t *numbers = NEW(uint32_t, count);
  tiled_read_data(layer->source, json_get(block, "data"), numbers, count);
  for (size_t i = 0; i < count && json_ok(block); i++) {
    if (!(numbers[i] & TILED_NUMBER_MASK))
      continue;
    Thing thing = {reader, layer->source, 0, layer->is_collision ? RANK_UNSEEN : RANK_TILE,
                   assets_tile(&reader->assets, numbers[i])};
    uint64_t *known = hash_map_at(groups, numbers[i] & TILED_NUMBER_MASK);
    if (*known)
      thing.group = (uint32_t)*known - 1;
    else
      classify(&thing, layer, (Labels){0}, NULL);
    *known = thing.group + 1;
    group_of(&thing)->count++;
    if (group_of(&thing)->meaning == MEANS_SCENERY)
      continue;
    if (group_of(&thing)->meaning != MEANS_BLOCK)
      thing.rank = RANK_TILE;
    tiled_place_tile(&thing, layer->offset,
                     (Spot){corner.x + (int)(i % size.x), corner.y + (int)(i / size.x)});
  }
  free(numbers);
}

static void read_tile_layer(Reader *reader, Layer *layer) {
  HashMap groups = {0};
  Json chunks = json_find(layer->source, "chunks");
  if (!chunks.item && (!reader->contents->infinite || json_find(layer->source, "data").item))
    read_tiles(reader, layer, layer->source, (Spot){0, 0}, &groups);
  JSON_EACH (chunk, chunks)
    read_tiles(reader, layer, chunk, read_pair(chunk, "x", "y", -TILED_COORDINATE_LIMIT), &groups);
  free(groups.entries);

  /* Where a property picks out a layer's solid tiles, the game goes by that and not by its name. */
  for (size_t i = layer->first_group; i < reader->contents->group_count; i++) {
    Group *group = &reader->contents->groups[i];
    if (layer->has_flagged_tiles && !layer->is_chosen && !layer->is_collision && group->by_layer &&
        group->meaning == MEANS_BLOCK) {
      group->meaning = MEANS_SCENERY;
      group->reason = "not marked as solid, as others are";
    }
  }
}

static void read_object(Reader *reader, Layer *layer, Json object) {
  Json path = json_find(object, "template");
  Template none = {.object = {object.document, NULL}};
  const Template *template = path.item ? assets_template(&reader->assets, path) : &none;
  Json number = json_find(object, "gid");
  Thing thing = {reader, object, 0, RANK_OBJECT, template->tile};
  if (number.item)
    thing.tile = assets_tile(&reader->assets, (uint32_t)json_as_integer(number, 0, UINT32_MAX));
  Label label = tiled_label(object, NULL, &reader->choices);

  const char *reason = NULL;
  bool is_shown = layer->is_collision || label.is_collision || layer->is_shown;
  if (json_find(tiled_source(object, template->object, "text"), "text").item)
    reason = "text";
  else if (!json_bool_or(tiled_source(object, template->object, "visible"), "visible", true) &&
           !is_shown && !label.chosen)
    reason = "hidden";
  if (reason)
    thing.group =
        find_group(reader, layer, (Group){.unit = "object", .reason = reason}, label.name);
  else
    classify(&thing, layer, (Labels){.object = &label, .template = &template->label},
             template->missing);
  group_of(&thing)->count++;
  if (is_kept(group_of(&thing)->meaning))
    tiled_place_object(&thing, layer->offset, template->object);
}

static bool is_tile_layer(Json layer) {
  return json_find(layer, "data").item || json_find(layer, "chunks").item ||
         !strcmp(json_string_or(layer, "type", ""), "tilelayer");
}

static int count_tile_layers(Json layers) {
  int count = 0;
  JSON_EACH (layer, layers)
    count += is_tile_layer(layer) + count_tile_layers(json_find(layer, "layers"));
  return count;
}

static Layer open_layer(Reader *reader, Json source, const Layer *group) {
  Layer layer = *group;
  layer.source = source;
  layer.name = json_string_or(source, "name", "");
  layer.first_group = reader->contents->group_count;
  layer.label = tiled_label(source, NULL, &reader->choices);
  layer.meaning = tiled_layer_meaning(&layer.label, group->meaning);
  layer.is_chosen |= layer.label.chosen != MEANS_UNKNOWN;
  layer.is_collision |= layer.label.is_collision;
  layer.offset.x +=
      tiled_number_or(source, "offsetx", 0) + tiled_number_or(source, "x", 0) * reader->tile_size.x;
  layer.offset.y +=
      tiled_number_or(source, "offsety", 0) + tiled_number_or(source, "y", 0) * reader->tile_size.y;
  layer.is_hidden |= !json_bool_or(source, "visible", true);
  layer.has_parallax |=
      tiled_number_or(source, "parallaxx", 1) != 1 || tiled_number_or(source, "parallaxy", 1) != 1;
  layer.is_shown = tiled_is_shown(&reader->choices, layer.name);
  if (layer.label.chosen || layer.is_shown)
    layer.is_hidden = layer.has_parallax = false;
  /* With no other tile layer, even one called "background" may be what the player stands on. */
  if (layer.meaning == MEANS_SCENERY && !layer.is_chosen && reader->has_one_tile_layer &&
      is_tile_layer(source))
    layer.meaning = MEANS_UNKNOWN;
  return layer;
}

static const char *reason_to_skip(const Layer *layer) {
  if (!strcmp(json_string_or(layer->source, "type", ""), "imagelayer"))
    return "a picture";
  if (layer->meaning == MEANS_SCENERY && layer->is_chosen)
    return "scenery";
  /* Games hide their collision layers so that these are not drawn. */
  if (layer->is_hidden && !layer->is_collision)
    return "hidden";
  return layer->has_parallax ? "it scrolls at another pace" : NULL;
}

static void read_layers(Reader *reader, Json layers, const Layer *group) {
  JSON_EACH (source, layers) {
    if (++reader->layer_count > LAYER_LIMIT)
      json_fail(source, "the map has more than %d layers", LAYER_LIMIT);
    Layer layer = open_layer(reader, source, group);
    Json members = json_find(source, "layers");
    const char *reason = reason_to_skip(&layer);
    if (json_first(members).item) {
      read_layers(reader, members, &layer);
      continue;
    }
    if (!reason && is_tile_layer(source))
      read_tile_layer(reader, &layer);
    else if (!reason)
      JSON_EACH (object, json_find(source, "objects"))
        read_object(reader, &layer, object);
    if (reader->contents->group_count == layer.first_group)
      find_group(reader, &layer, (Group){.reason = reason ? reason : "empty"}, "");
  }
}

static void settle_unknown_groups(const Reader *reader) {
  const Contents *contents = reader->contents;
  for (Group *group = contents->groups; group < contents->groups + contents->group_count; group++) {
    if (group->meaning || group->reason)
      continue;
    bool is_block = !reader->names_solids && !strcmp(group->unit, "tile");
    group->meaning = is_block ? MEANS_BLOCK : MEANS_UNKNOWN;
    group->reason = is_block ? "nothing else is called solid" : "no word says what it is";
  }
}

void tiled_read_contents(Json map, const ImportRequest *request, Contents *contents) {
  static const char *const orientations[] = {"orthogonal", NULL};
  json_choice_or(map, "orientation", orientations, 0);
  Reader reader = {.contents = contents,
                   .assets = {.files = request->files, .choices = &reader.choices},
                   .skips_missing = json_bool_or(request->settings, "skip_missing", false)};
  tiled_read_choices(request->settings, &reader.choices);
  Spot pixels = read_pair(map, "tilewidth", "tileheight", 1);
  reader.tile_size = (Vec){pixels.x, pixels.y};
  contents->infinite = json_bool_or(map, "infinite", false);
  Vec far = {TILED_COORDINATE_LIMIT, TILED_COORDINATE_LIMIT};
  reader.clip = (Box){vec_scale(far, -1), far};
  if (!contents->infinite) {
    contents->size = read_pair(map, "width", "height", 1);
    reader.clip = (Box){{0, 0}, {contents->size.x, contents->size.y}};
  }
  assets_read_tilesets(&reader.assets, json_find(map, "tilesets"));
  Json layers = json_get(map, "layers");
  reader.has_one_tile_layer = count_tile_layers(layers) == 1;
  read_layers(&reader, layers, &(Layer){0});
  if (contents->group_count)
    settle_unknown_groups(&reader);
  assets_close(&reader.assets, map);
  if (json_ok(map))
    tiled_check_choices(&reader.choices, request->settings);
  tiled_free_choices(&reader.choices);
  free(reader.outline.points);
}

void tiled_free_contents(Contents *contents) {
  for (size_t i = 0; i < contents->group_count; i++) {
    free(contents->groups[i].layer);
    free(contents->groups[i].name);
  }
  free(contents->groups);
  free(contents->pieces);
  free(contents->paths);
}
