#include "server/library/map_supply.h"

#include "server/games/games.h"
#include "server/support/file.h"

#include <inttypes.h>

enum { FEW_MAPS = 1024, LEAST_RING = 64 };

static SyrtisMap *open_map(const MapSupply *supply, const char *name, Error *error) {
  SyrtisMap *map = shared_map_open(name, supply->rules, error);
  if (!map || map->adapter == supply->adapter)
    return map;
  error_set(error, "%s is a map of the %s, not of the %s", name, map->adapter->game.name,
            supply->adapter->game.name);
  syrtis_map_free(map);
  return NULL;
}

static bool lacks_seed(const char *name) {
  const char *colon = strchr(name, ':');
  return colon && !strchr(colon + 1, ':') && !strchr(name, '/') && !file_is_regular(name) &&
         !file_is_folder(name);
}

/* Without a seed `match` takes seed 1, so its list has one map for each style that is meant. */
static bool list_maps(MapSupply *supply, const char *name, Error *error) {
  StringList names = {.items = &name, .count = 1};
  if (!map_list_expand(&supply->listed, &names, error))
    return false;
  for (size_t i = 0; lacks_seed(name) && i < supply->listed.count; i++) {
    const char *first = supply->listed.operands[i];
    strings_take(&supply->styles, alloc_format("%.*s", (int)(strrchr(first, ':') - first), first));
  }
  return true;
}

bool map_supply_open(MapSupply *supply, const Adapter *adapter, const SyrtisBatchOptions *options,
                     Error *error) {
  *supply = (MapSupply){.adapter = adapter,
                        .rules = options->rules ? alloc_string(options->rules) : NULL};
  const Game *game = game_named(adapter->game.name, error);
  char *usual = alloc_format("%s:%s", game->name, game->styles->name);
  bool listed = list_maps(supply, options->maps ? options->maps : usual, error);
  free(usual);
  if (!listed)
    return false;
  supply->keeps_all = !supply->styles.count && supply->listed.count <= FEW_MAPS;
  size_t capacity = options->count > LEAST_RING ? options->count : LEAST_RING;
  capacity = supply->keeps_all ? supply->listed.count : capacity;
  supply->kept = NEW(SyrtisMap *, capacity);
  supply->capacity = capacity;
  for (size_t i = 0; supply->keeps_all && i < capacity; i++)
    if (!(supply->kept[i] = open_map(supply, supply->listed.operands[i], error)))
      return false;
  if (supply->keeps_all)
    return true;
  /* Another game's maps, or wrong rules, are refused now and not at the first reset. */
  SyrtisMap *sample = open_map(supply, supply->listed.operands[0], error);
  bool sound = sample != NULL;
  syrtis_map_free(sample);
  return sound;
}

void map_supply_free(MapSupply *supply) {
  for (size_t i = 0; i < supply->capacity; i++)
    syrtis_map_free(supply->kept[i]);
  free((void *)supply->kept);
  map_list_free(&supply->listed);
  strings_free(&supply->styles);
  free(supply->rules);
}

const SyrtisMap *map_supply_for_seed(MapSupply *supply, uint64_t seed, Error *error) {
  size_t index = seed % supply->listed.count;
  if (supply->keeps_all)
    return supply->kept[index];
  char *name = supply->styles.count ? alloc_format("%s:%" PRIu64, supply->styles.items[index], seed)
                                    : alloc_string(supply->listed.operands[index]);
  SyrtisMap *map = open_map(supply, name, error);
  free(name);
  if (!map)
    return NULL;
  SyrtisMap **place = &supply->kept[supply->made++ % supply->capacity];
  syrtis_map_free(*place);
  return *place = map;
}

const SyrtisMap *map_supply_any(MapSupply *supply, uint64_t seed, const SyrtisMap *last,
                                Error *error) {
  if (supply->keeps_all || supply->made < supply->capacity)
    return map_supply_for_seed(supply, seed, error);
  if (supply->steps >= supply->adapter->steps_per_map) {
    supply->steps -= supply->adapter->steps_per_map;
    return map_supply_for_seed(supply, seed, error);
  }
  /* The low bits choose the run. */
  size_t index = (seed >> 16) % supply->capacity;
  return supply->kept[(index + (supply->kept[index] == last)) % supply->capacity];
}

void map_supply_forget(MapSupply *supply) {
  supply->made = 0;
  supply->steps = 0;
}
