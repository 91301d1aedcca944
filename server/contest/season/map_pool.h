/* Where a season's maps come from. A game's name or GAME:STYLE gives a newly generated map for each
 * seed; any other operand gives the maps that it names. */
#pragma once

#include "server/maps/map_source.h"
#include "server/results/season_store.h"

typedef struct MapPool {
  MapList samples;             /* the fixed maps, and one map of each style */
  Strings recipes;             /* for each sample, "GAME:STYLE"; NULL for a fixed map */
  int64_t (*ids)[STAGE_COUNT]; /* for each sample, once it is enrolled */
} MapPool;

/* Call map_pool_free() either way. */
bool map_pool_open(MapPool *pool, const StringList *operands, Error *error);
/* The styles of another pool; or if that has only fixed maps, all the styles of their game. */
bool map_pool_open_unseen(MapPool *pool, const MapPool *seen, Error *error);
void map_pool_free(MapPool *pool);

bool map_pool_enrol(MapPool *pool, Store *store, SeasonStage stage, Error *error);

typedef struct DrawnMap {
  Map *map;
  bool generated; /* and so the caller's to free */
  int64_t id;
} DrawnMap;

/* From the sample at `turn`, counted round and round. The same arguments give the same map. */
bool map_pool_draw(const MapPool *pool, uint64_t turn, uint64_t seed, SeasonStage stage,
                   DrawnMap *drawn, Error *error);
