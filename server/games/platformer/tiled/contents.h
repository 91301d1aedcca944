/* What a Tiled map holds, sorted into groups that share a fate. Positions are the map's own tiles,
 * with y down. */
#pragma once

#include "server/games/platformer/tiled/assets.h"

/* What can happen to some of a group, besides what its meaning says. */
typedef enum Remark {
  REMARK_OUTSIDE,
  REMARK_COVERED,
  REMARK_MOVED,
  REMARK_NO_ROOM,
  REMARK_NOT_FIRST,
  REMARK_NO_PATH,
  REMARK_STRAIGHTENED,
  REMARK_ODD_PROPERTY,
  REMARK_COUNT
} Remark;

/* The things of one layer that have the same name and meaning. */
typedef struct Group {
  char *layer, *name;
  const char *unit; /* "tile" or "object"; NULL for a whole layer that is left out */
  int64_t count;
  Meaning meaning;
  const char *reason; /* why it is left out, or is a block though no word says so; or NULL */
  bool by_layer;
  int64_t remarks[REMARK_COUNT];
} Group;

/* Where two things share a tile, that of the higher rank wins, or else the later. */
typedef enum Rank { RANK_UNSEEN, RANK_TILE, RANK_OBJECT, RANK_COUNT } Rank;

/* A tile of terrain, or the place of a coin, an enemy, the start or the target. */
typedef struct Piece {
  Spot tile;
  uint32_t group;
  Rank rank;
} Piece;

typedef struct Path {
  Spot from, to;
  uint32_t group;
  int speed, width; /* 0 if the object does not say */
} Path;

typedef struct Contents {
  bool infinite;
  Spot size; /* of a finite map */
  Group *groups;
  size_t group_count, group_capacity;
  Piece *pieces;
  size_t piece_count, piece_capacity;
  Path *paths;
  size_t path_count, path_capacity;
} Contents;

/* Errors are noted in `map`. */
void tiled_read_contents(Json map, const ImportRequest *request, Contents *contents);
void tiled_free_contents(Contents *contents);

/* A table of each group's fate. */
void tiled_report(const Contents *contents, Text *out);

/* Things of these meanings take one tile however large they are drawn. */
static inline bool is_mark(Meaning meaning) {
  return meaning == MEANS_COIN || meaning == MEANS_ENEMY || meaning == MEANS_START ||
         meaning == MEANS_TARGET;
}

static inline bool is_kept(Meaning meaning) {
  return meaning > MEANS_SCENERY;
}
