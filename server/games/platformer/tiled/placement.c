#include "server/games/platformer/tiled/placement.h"

#include "common/base/alloc.h"
#include "server/games/platformer/tiled/data.h"
#include "server/games/platformer/tiled/document.h"

#include <strings.h>

enum { WORK_LIMIT = 256 * LEVEL_AREA_LIMIT };

bool tiled_spend(Reader *reader, Json where, double work) {
  if ((reader->work += work) > WORK_LIMIT)
    json_fail(where, "the layers and objects cover more than %d tiles in all", WORK_LIMIT);
  return json_ok(where);
}

static void add_piece(void *context, Spot tile) {
  const Thing *thing = context;
  Contents *contents = thing->reader->contents;
  RESERVE(contents->pieces, contents->piece_capacity, contents->piece_count + 1);
  contents->pieces[contents->piece_count++] = (Piece){tile, thing->group, thing->rank};
}

/* Adds the tiles under `reader->outline`, which is in tiles. */
static void add_outline(Thing *thing) {
  Reader *reader = thing->reader;
  if (tiled_spend(reader, thing->source, outline_cover_work(&reader->outline, reader->clip)))
    outline_cover(&reader->outline, reader->clip, add_piece, thing);
}

static Vec picture_size(const Reader *reader, const TileUse *tile) {
  Vec size = tile->type ? tile->type->size : tile->tileset ? tile->tileset->tile_size : (Vec){0, 0};
  return size.x >= 1 && size.y >= 1 ? size : reader->tile_size;
}

/* From the pixels of a tile's picture to a box of `size` whose top left corner is `corner`. */
static Transform fit_picture(const Reader *reader, const TileUse *tile, Vec corner, Vec size) {
  Vec natural = picture_size(reader, tile);
  bool turned = tile->number & TILED_FLIP_DIAGONAL;
  Vec drawn = turned ? (Vec){natural.y, natural.x} : natural;
  Vec scale = {size.x / drawn.x, size.y / drawn.y};
  if (tile->tileset && tile->tileset->keeps_aspect)
    scale.x = scale.y = lesser(scale.x, scale.y);
  Vec offset = tile->tileset ? tile->tileset->offset : (Vec){0, 0};
  Vec middle = vec_add(vec_along(corner, size, 0.5), (Vec){offset.x * scale.x, offset.y * scale.y});
  Transform flip =
      transform_scaling(middle, (Vec){tile->number & TILED_FLIP_X ? -scale.x : scale.x,
                                      tile->number & TILED_FLIP_Y ? -scale.y : scale.y});
  Transform turn = turned ? (Transform){.across = {0, 1}, .down = {1, 0}}
                          : transform_scaling((Vec){0, 0}, (Vec){1, 1});
  turn.origin = vec_scale(drawn, -0.5);
  return transform_chain(&flip, turn);
}

/* Places the thing by `reader->outline`, which is in tiles. `picture` is given for a tile. */
static void place(Thing *thing, const Transform *picture) {
  Reader *reader = thing->reader;
  Contents *contents = reader->contents;
  Meaning meaning = group_of(thing)->meaning;
  Box box = outline_bounds(&reader->outline);
  Vec middle = vec_scale(vec_add(box.low, box.high), 0.5);
  if (is_mark(meaning)) {
    /* A body stands on the bottom edge of its picture. */
    double y = meaning == MEANS_COIN ? middle.y : greater(middle.y, box.high.y - 0.5);
    add_piece(thing, tile_at_point((Vec){middle.x, y}));
    return;
  }
  size_t count_before = contents->piece_count;
  bool is_large = box.high.x - box.low.x >= 1.5 || box.high.y - box.low.y >= 1.5;
  if (picture && is_large && thing->tile.type && json_first(thing->tile.type->shapes).item) {
    Json none = {thing->source.document, NULL};
    JSON_EACH (shape, thing->tile.type->shapes) {
      Transform placement = transform_chain(picture, tiled_placement(shape, none));
      outline_read(&reader->outline, shape, none);
      outline_transform(&reader->outline, &placement);
      add_outline(thing);
      if (!json_ok(thing->source))
        return;
    }
  } else {
    add_outline(thing);
  }
  /* An exit is often a trigger just past the edge. */
  if (contents->piece_count == count_before && meaning == MEANS_EXIT) {
    for (size_t i = 0; i < reader->outline.count; i++) {
      Vec *point = &reader->outline.points[i];
      *point = (Vec){clamp(point->x, reader->clip.low.x + 0.25, reader->clip.high.x - 0.25),
                     clamp(point->y, reader->clip.low.y + 0.25, reader->clip.high.y - 0.25)};
    }
    add_outline(thing);
    group_of(thing)->remarks[REMARK_MOVED]++;
  }
  group_of(thing)->remarks[REMARK_OUTSIDE] += contents->piece_count == count_before;
  group_of(thing)->remarks[REMARK_NO_PATH] += meaning == MEANS_MOVING;
}

/* `frame` takes pixels to tiles; `corner` and `size` are in pixels. */
static void place_picture(Thing *thing, const Transform *frame, Vec corner, Vec size) {
  Reader *reader = thing->reader;
  Transform picture = transform_chain(frame, fit_picture(reader, &thing->tile, corner, size));
  outline_set_box(&reader->outline, picture_size(reader, &thing->tile));
  outline_transform(&reader->outline, &picture);
  place(thing, &picture);
}

/* From a layer's pixels to the map's tiles. */
static Transform layer_frame(const Reader *reader, Vec offset) {
  Vec scale = {1 / reader->tile_size.x, 1 / reader->tile_size.y};
  return transform_scaling((Vec){offset.x * scale.x, offset.y * scale.y}, scale);
}

/* A tile that is larger than the grid grows up and to the right. */
void tiled_place_tile(Thing *thing, Vec offset, Spot cell) {
  Transform frame = layer_frame(thing->reader, offset);
  Vec grid = thing->reader->tile_size;
  const TileUse *tile = &thing->tile;
  Vec size = tile->tileset && tile->tileset->fits_grid ? grid : picture_size(thing->reader, tile);
  if (tile->number & TILED_FLIP_DIAGONAL)
    size = (Vec){size.y, size.x};
  place_picture(thing, &frame, (Vec){cell.x * grid.x, (cell.y + 1) * grid.y - size.y}, size);
}

typedef struct PathSettings {
  Path *path;
  Group *group;
} PathSettings;

static void read_path_property(void *context, const char *name, const char *value, bool is_enum) {
  (void)is_enum;
  const PathSettings *settings = context;
  bool is_speed = !strcasecmp(name, "speed");
  if (!is_speed && strcasecmp(name, "width") != 0)
    return;
  Span text = span_of(value);
  double number;
  if (span_number(&text, &number) && number == floor(number) && number >= 1 &&
      number <= (is_speed ? PART_SPEED_LIMIT : LEVEL_SIDE_LIMIT))
    *(is_speed ? &settings->path->speed : &settings->path->width) = (int)number;
  else
    settings->group->remarks[REMARK_ODD_PROPERTY]++;
}

/* Moving things go straight, so a line with bends leads to its farthest point. */
static void add_path(Thing *thing, Json template) {
  Contents *contents = thing->reader->contents;
  const Outline *line = &thing->reader->outline;
  Vec from = line->points[0], to = from;
  for (size_t i = 1; i < line->count; i++)
    if (vec_distance(from, line->points[i]) > vec_distance(from, to))
      to = line->points[i];
  Path path = {.from = {(int)floor(from.x), (int)floor(from.y)},
               .to = {(int)floor(to.x), (int)floor(to.y)},
               .group = thing->group};
  if (group_of(thing)->meaning == MEANS_ENEMY) {
    path.from = tile_at_point(from);
    path.to = tile_at_point(to);
  }
  group_of(thing)->remarks[REMARK_STRAIGHTENED] += line->count > 2;
  if (contents->path_count == LEVEL_PART_LIMIT)
    json_fail(thing->source, "there are more than %d platforms and enemies", LEVEL_PART_LIMIT);
  PathSettings settings = {&path, group_of(thing)};
  tiled_visit_properties(json_find(template, "properties"), read_path_property, &settings);
  tiled_visit_properties(json_find(thing->source, "properties"), read_path_property, &settings);
  RESERVE(contents->paths, contents->path_capacity, contents->path_count + 1);
  contents->paths[contents->path_count++] = path;
}

void tiled_place_object(Thing *thing, Vec offset, Json template) {
  Reader *reader = thing->reader;
  Json object = thing->source;
  Transform frame = layer_frame(reader, offset);
  frame = transform_chain(&frame, tiled_placement(object, template));
  Meaning meaning = group_of(thing)->meaning;
  if (thing->tile.number) {
    Vec size = {tiled_number_or(tiled_source(object, template, "width"), "width", 0),
                tiled_number_or(tiled_source(object, template, "height"), "height", 0)};
    if (size.x == 0 || size.y == 0)
      size = picture_size(reader, &thing->tile);
    Vec anchor = thing->tile.tileset ? thing->tile.tileset->anchor : (Vec){0, 1};
    place_picture(thing, &frame, (Vec){-anchor.x * size.x, -anchor.y * size.y}, size);
    return;
  }
  outline_read(&reader->outline, object, template);
  outline_transform(&reader->outline, &frame);
  if (meaning == MEANS_BLOCK)
    thing->rank = RANK_UNSEEN;
  if (!tiled_spend(reader, object, (double)reader->outline.count))
    return;
  if (reader->outline.is_line && (meaning == MEANS_ENEMY || meaning == MEANS_MOVING))
    add_path(thing, template);
  else
    place(thing, NULL);
}
