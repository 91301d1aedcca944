#include "server/contest/season/map_pool.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/support/file.h"

#include <inttypes.h>

/* A generator may give up on a seed. */
enum { GENERATOR_TRIES = 10 };

static bool is_style(const char *operand) {
  const char *colon = strchr(operand, ':');
  return colon && !strchr(colon + 1, ':') && !strchr(operand, '/') && !file_is_regular(operand);
}

/* A game's name always means the game; "./rally" is the folder. */
static bool add_operand(const char *operand, Strings *each, Strings *recipes, Error *error) {
  bool is_game = game_named(operand, &(Error){0}) != NULL;
  char *spelled = alloc_format("%s%s", operand, is_game ? ":all" : "");
  MapList list;
  bool ok = map_list_expand(&list, &(StringList){(const char *[]){spelled}, 1, 0}, error);
  for (size_t i = 0; ok && i < list.count; i++) {
    const char *name = strings_add(each, list.operands[i]);
    strings_take(recipes, is_style(spelled)
                              ? alloc_format("%.*s", (int)(strrchr(name, ':') - name), name)
                              : NULL);
  }
  map_list_free(&list);
  free(spelled);
  return ok;
}

bool map_pool_open(MapPool *pool, const StringList *operands, Error *error) {
  *pool = (MapPool){0};
  Strings each = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < operands->count; i++)
    ok = add_operand(operands->items[i], &each, &pool->recipes, error);
  ok = ok && map_list_open(&pool->samples, &(StringList){(const char **)each.items, each.count, 0},
                           error);
  if (ok)
    map_list_tell_names_apart(&pool->samples);
  pool->ids = alloc_zeroed(each.count, sizeof *pool->ids);
  strings_free(&each);
  return ok;
}

bool map_pool_open_unseen(MapPool *pool, const MapPool *seen, Error *error) {
  StringList operands = {0};
  for (size_t i = 0; i < seen->recipes.count; i++)
    if (seen->recipes.items[i])
      string_list_add(&operands, seen->recipes.items[i]);
  if (!operands.count)
    string_list_add(&operands, seen->samples.maps[0]->game->name);
  bool ok = map_pool_open(pool, &operands, error);
  free((void *)operands.items);
  return ok;
}

void map_pool_free(MapPool *pool) {
  map_list_free(&pool->samples);
  strings_free(&pool->recipes);
  free(pool->ids);
}

bool map_pool_enrol(MapPool *pool, Store *store, SeasonStage stage, Error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < pool->samples.count; i++) {
    const Map *sample = pool->samples.maps[i];
    const char *recipe = pool->recipes.items[i];
    ok = season_enrol_map(store, sample, recipe ? recipe : sample->name, stage,
                          &pool->ids[i][stage], error);
  }
  return ok;
}

bool map_pool_draw(const MapPool *pool, uint64_t turn, uint64_t seed, SeasonStage stage,
                   DrawnMap *drawn, Error *error) {
  size_t index = turn % pool->samples.count;
  const char *recipe = pool->recipes.items[index];
  *drawn = (DrawnMap){.map = recipe ? NULL : pool->samples.maps[index],
                      .generated = recipe != NULL,
                      .id = pool->ids[index][stage]};
  for (uint64_t i = 0; !drawn->map && i < GENERATOR_TRIES; i++) {
    char *operand = alloc_format("%s:%" PRIu64, recipe, seed + i);
    drawn->map = map_open(operand, error);
    free(operand);
  }
  return drawn->map;
}
