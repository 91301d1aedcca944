/* Gives a batch the map for each episode. */
#pragma once

#include "common/base/strings.h"
#include "server/library/shared_map.h"
#include "server/maps/map_source.h"

typedef struct MapSupply {
  const Adapter *adapter;
  char *rules;    /* or NULL */
  Strings styles; /* each as GAME:STYLE; if there are none, `listed` has the maps */
  MapList listed;
  /* Every listed map if they are few; otherwise a ring of the latest that were made. */
  SyrtisMap **kept;
  size_t capacity, made;
  bool keeps_all;
  int64_t steps; /* that the batch has made, and that no map has been made for yet */
} MapSupply;

/* Call map_supply_free() either way. */
bool map_supply_open(MapSupply *supply, const Adapter *adapter, const SyrtisBatchOptions *options,
                     Error *error);
void map_supply_free(MapSupply *supply);

/* The map that belongs to this seed. It is valid until the next call. */
const SyrtisMap *map_supply_for_seed(MapSupply *supply, uint64_t seed, Error *error);

/* The same if a new map is due, and otherwise a recent one other than `last`. */
const SyrtisMap *map_supply_any(MapSupply *supply, uint64_t seed, const SyrtisMap *last,
                                Error *error);

/* Makes what follows independent of the maps and steps so far. */
void map_supply_forget(MapSupply *supply);
