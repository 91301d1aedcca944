/* A hex-garden map and trial. */
#pragma once

#include "server/games/garden/camera.h"
#include "server/games/turns.h"

enum { GARDEN_BOARD_LIMIT = 10000 };

typedef struct GardenMap {
  bool sight; /* bots get pictures, not letters */
  Board *boards;
  int board_count;
} GardenMap;

typedef struct Garden {
  Turns turns;
  const GardenMap *map;
  Camera *camera; /* NULL without sight */
  Board board;
  CellSet picked;     /* the first tile of a pair that is being clicked together */
  CellSet unpaired;   /* the tile that the last pick did not pair with, until the next move */
  CellSet last_taken; /* none until the run's first move */
  bool resigned;
} Garden;

void *garden_load(Json root, MapFiles *files, MapFacts *facts);
void garden_free_map(void *opaque);
void garden_describe(const void *opaque, cJSON *report);
void garden_write_map(const BoardText *boards, size_t count, bool sight, Text *map);
bool garden_import(const ImportRequest *request, Text *map, Error *error);

extern const MapStyle garden_styles[];
bool garden_generate(const GenerateRequest *request, Text *map, Error *error);

void garden_draw_backdrop(const void *opaque, Scene *scene);
void garden_draw_frame(const void *opaque, Scene *scene);
