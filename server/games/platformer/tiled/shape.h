/* The shapes of Tiled's objects, and the tiles that a shape covers. y points down. */
#pragma once

#include "common/base/geometry.h"
#include "common/games/platformer/level.h"
#include "server/support/json.h"

/* Takes a point to `origin + x * across + y * down`. */
typedef struct Transform {
  Vec origin, across, down;
} Transform;

static inline Transform transform_scaling(Vec origin, Vec scale) {
  return (Transform){origin, {scale.x, 0}, {0, scale.y}};
}

/* `inner` first, then `outer`. */
Transform transform_chain(const Transform *outer, Transform inner);

/* {0} is empty. */
typedef struct Outline {
  Vec *points;
  size_t count, capacity;
  bool is_line; /* otherwise it is closed and filled */
} Outline;

void outline_set_box(Outline *outline, Vec size);
/* In the object's own frame. What `object` does not say is taken from `template`. */
void outline_read(Outline *outline, Json object, Json template);
void outline_transform(Outline *outline, const Transform *transform);

typedef struct Box {
  Vec low, high;
} Box;

Box outline_bounds(const Outline *outline);

/* An instance's own member, or else its template's. */
static inline Json tiled_source(Json object, Json template, const char *key) {
  return json_find(object, key).item || !json_find(template, key).item ? object : template;
}

/* From the object's frame to its layer's. */
Transform tiled_placement(Json object, Json template);

/* Visits the tiles within `clip` whose middles the outline, given in tiles, covers. Where it is too
 * thin for that it still takes a tile, so that nothing vanishes. A tile may come more than once. */
typedef void TileVisit(void *context, Spot tile);
void outline_cover(const Outline *outline, Box clip, TileVisit *visit, void *context);
/* A bound on the steps that outline_cover() takes. */
double outline_cover_work(const Outline *outline, Box clip);

/* A point on the line between two rows is in the upper one, as things stand on such lines. */
Spot tile_at_point(Vec point);
