/* Finds the tiles that a placed tile or object takes, as Tiled draws it: after offsets, alignment,
 * scaling, flips and rotation. A flat stretch of a line takes the tiles whose tops are nearest. */
#pragma once

#include "server/games/platformer/tiled/contents.h"

typedef struct Reader {
  Contents *contents;
  Choices choices;
  Assets assets;
  bool skips_missing;
  Vec tile_size; /* in pixels */
  Box clip;
  Outline outline;
  double work;
  int layer_count;
  bool has_one_tile_layer;
  bool names_solids; /* then a tile of which nothing is said is scenery; otherwise it is a block */
} Reader;

/* One placed tile or object. */
typedef struct Thing {
  Reader *reader;
  Json source;
  uint32_t group;
  Rank rank;
  TileUse tile;
} Thing;

static inline Group *group_of(const Thing *thing) {
  return &thing->reader->contents->groups[thing->group];
}

/* Counts tiles read or covered. False, with an error at `where`, past their limit. */
bool tiled_spend(Reader *reader, Json where, double work);

/* Both add pieces or a path. `offset` is the layer's, in pixels. */
void tiled_place_tile(Thing *thing, Vec offset, Spot cell);
void tiled_place_object(Thing *thing, Vec offset, Json template);
