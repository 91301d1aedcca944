/* SyrtisMap: a map that never changes, and goes with its last holder. */
#pragma once

#include "server/games/map.h"
#include "server/library/adapter.h"

#include <stdatomic.h>

struct SyrtisMap {
  atomic_size_t holders;
  const Adapter *adapter;
  Map *map;
  char *name;
  PreparedMap prepared;
};

SyrtisMap *shared_map_open(const char *name, const char *rules, Error *error);

/* Adds a holder, who calls syrtis_map_free(). */
SyrtisMap *shared_map_hold(const SyrtisMap *map);
