#include "server/library/shared_map.h"

#include "server/games/games.h"
#include "server/library/call.h"
#include "server/maps/map_source.h"

/* Takes over `map`, which is NULL after a failure. */
static SyrtisMap *share(Map *map, const char *name, const char *rules_name, Error *error) {
  const Adapter *adapter = map ? adapter_named(map->game->name, error) : NULL;
  const Rules *rules = NULL;
  if (adapter)
    rules = map->recorded_rules && !rules_name ? map->recorded_rules
                                               : game_rules(map->game, rules_name, error);
  if (!rules) {
    map_free(map);
    return NULL;
  }
  SyrtisMap *shared = NEW(SyrtisMap, 1);
  *shared = (SyrtisMap){1, adapter, map, alloc_string(name), {.map = map->data, .rules = rules}};
  adapter->prepare(&shared->prepared);
  return shared;
}

SyrtisMap *shared_map_open(const char *name, const char *rules, Error *error) {
  return share(map_open(name, error), name, rules, error);
}

SyrtisMap *shared_map_hold(const SyrtisMap *map) {
  SyrtisMap *held = (SyrtisMap *)map;
  held->holders++;
  return held;
}

SyrtisMap *syrtis_map_open(const char *name, const char *rules, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  return shared_map_open(name, rules, &call.error);
}

SyrtisMap *syrtis_map_parse(const char *json, const char *rules, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  Map *map = map_parse("map", span_of(json), (MapFiles){0}, &call.error);
  return share(map, "map", rules, &call.error);
}

void syrtis_map_free(SyrtisMap *map) {
  if (!map || --map->holders)
    return;
  map->adapter->release(map->prepared.tables);
  map_free(map->map);
  free(map->name);
  free(map);
}

const SyrtisGame *syrtis_map_game(const SyrtisMap *map) {
  return &map->adapter->game;
}

const char *syrtis_map_name(const SyrtisMap *map) {
  return map->name;
}

int syrtis_map_runs(const SyrtisMap *map) {
  return map->map->facts.runs;
}
