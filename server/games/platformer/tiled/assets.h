/* The tilesets and templates that a map uses, whether it holds them or names their files. */
#pragma once

#include "common/base/strings.h"
#include "server/games/game.h"
#include "server/games/platformer/tiled/meaning.h"
#include "server/games/platformer/tiled/shape.h"

typedef struct TileType {
  uint32_t id;
  Label label, picture;
  Vec size;    /* in pixels */
  Json shapes; /* its collision shapes, a list of objects */
} TileType;

typedef struct Tileset {
  Label label;
  char *name;
  char *missing; /* why its file cannot be read, or NULL */
  Vec tile_size, offset;
  Vec anchor;     /* the point of a tile object that its position gives, from 0 to 1 */
  bool fits_grid; /* on a tile layer, its tiles are drawn at the map's size */
  bool keeps_aspect;
  TileType *types; /* sorted by id; only those of which something is said */
  size_t type_count;
} Tileset;

/* A tile's number as a map or template gives it, looked up. */
typedef struct TileUse {
  uint32_t number; /* with its flips; 0 for no tile */
  uint32_t id;
  const Tileset *tileset; /* NULL if none has it */
  const TileType *type;   /* NULL if nothing is said of it */
} TileUse;

typedef struct Template {
  char *missing; /* as for a tileset */
  Json object;
  Label label;
  TileUse tile;
} Template;

typedef struct TilesetRange {
  uint32_t first;
  const Tileset *tileset;
} TilesetRange;

/* Set `files` and `choices`, and leave the rest zero. */
typedef struct Assets {
  MapFiles *files;
  const Choices *choices;
  struct Asset **all;
  size_t count, capacity;
  TilesetRange *ranges; /* the map's, sorted */
  size_t range_count;
} Assets;

/* Errors in these, also those in other files, are noted in the map. */
void assets_read_tilesets(Assets *assets, Json tilesets);
const Template *assets_template(Assets *assets, Json path);

TileUse assets_tile(const Assets *assets, uint32_t number);

/* Frees all, and notes at `map` any error that came up in another file after it was loaded. */
void assets_close(Assets *assets, Json map);
