#include "server/maps/map_source.h"

#include "common/base/alloc.h"
#include "common/base/hash_map.h"
#include "server/games/games.h"
#include "server/referee/recording/recorded_map.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <dirent.h>
#include <inttypes.h>
#include <unistd.h>

/* GAME:STYLE:FIRST-LAST */
typedef struct Recipe {
  const Game *game;
  char style[64];
  uint64_t first_seed, last_seed;
} Recipe;

static bool exists(const char *path) {
  return !strcmp(path, "-") || !access(path, F_OK);
}

/* Installed, or in the source tree above a program somewhere in build/. */
static char *shipped_folder(void) {
  static const char *const places[] = {"../share/syrtis/maps", "../maps", "../../maps",
                                       "../../../maps"};
  for (size_t i = 0;; i++) {
    char *folder = file_beside_program(places[i]);
    if (file_is_folder(folder) || i + 1 == COUNT_OF(places))
      return folder;
    free(folder);
  }
}

/* A shipped map's file, or a game's folder of them; NULL if there is none. */
static char *shipped_path(const char *name) {
  char *folder = shipped_folder();
  char *path = NULL;
  for (const Game *const *game = games; *game && !path; game++) {
    size_t length = strlen((*game)->name);
    bool has_game = !strncmp(name, (*game)->name, length) && name[length] == '/';
    path = strcmp(name, (*game)->name) ? alloc_format("%s/%s/%s.json", folder, (*game)->name,
                                                      has_game ? name + length + 1 : name)
                                       : alloc_format("%s/%s", folder, name);
    if (!exists(path)) {
      free(path);
      path = NULL;
    }
  }
  free(folder);
  return path;
}

static bool is_recipe(const char *operand) {
  return strchr(operand, ':') && !strchr(operand, '/') && !exists(operand);
}

static bool read_recipe(const char *operand, Recipe *recipe, Error *error) {
  char *copy = alloc_string(operand);
  char *rest = copy;
  const char *game = strsep(&rest, ":");
  const char *style = strsep(&rest, ":");
  const char *first = rest ? strsep(&rest, "-") : "1";
  *recipe = (Recipe){.game = game_named(game, error)};
  bool ok = recipe->game && (!strcmp(style, "all") || game_style(recipe->game, style, error));
  if (ok)
    memccpy(recipe->style, style, '\0', sizeof recipe->style - 1);
  if (ok && (!seed_parse(first, &recipe->first_seed) ||
             !seed_parse(rest ? rest : first, &recipe->last_seed) ||
             recipe->last_seed < recipe->first_seed))
    ok = FAIL(error, "a generated map is GAME:STYLE:SEED or GAME:STYLE:FIRST-LAST");
  free(copy);
  if (!ok)
    error_prefix(error, "%s", operand);
  return ok;
}

static Map *open_generated(const char *operand, Error *error) {
  Recipe recipe;
  if (!read_recipe(operand, &recipe, error))
    return NULL;
  Text source = {0};
  Map *map = NULL;
  char *name = alloc_format("%s-%s-%" PRIu64, recipe.game->name, recipe.style, recipe.first_seed);
  if (recipe.first_seed != recipe.last_seed)
    error_set(error, "only one map can be given here");
  else if (map_generate(recipe.game, recipe.style, recipe.first_seed, NULL, &source, error))
    map = map_parse(name, text_span(&source), (MapFiles){.folder = alloc_string(".")}, error);
  if (!map)
    error_prefix(error, "%s", operand);
  free(name);
  text_free(&source);
  return map;
}

static Map *open_file(const char *path, Error *error) {
  if (recording_is(path))
    return recording_open_map(path, error);
  Text source = {0};
  Map *map = NULL;
  if (file_read_text(path, &source, error)) {
    char *name = file_stem(path);
    map = map_parse(name, text_span(&source), (MapFiles){.folder = file_folder(path)}, error);
    if (!map)
      error_prefix(error, "%s", path);
    free(name);
  }
  text_free(&source);
  return map;
}

Map *map_open(const char *operand, Error *error) {
  if (is_recipe(operand))
    return open_generated(operand, error);
  char *shipped = exists(operand) ? NULL : shipped_path(operand);
  Map *map = NULL;
  if (shipped || exists(operand) || strpbrk(operand, "./"))
    map = open_file(shipped ? shipped : operand, error);
  else
    error_set(error, "%s: no such file or shipped map; 'syrtis map list' names those", operand);
  free(shipped);
  return map;
}

/* Takes over `operand`. */
static void add_operand(MapList *list, char *operand) {
  RESERVE(list->operands, list->capacity, list->count + 1);
  list->operands[list->count++] = operand;
}

static bool add_recipe(MapList *list, const char *operand, Error *error) {
  Recipe recipe;
  if (!read_recipe(operand, &recipe, error))
    return false;
  /* Seed by seed, so that any start of the list holds all styles evenly. */
  for (uint64_t seed = recipe.first_seed; list->count <= MAP_LIST_LIMIT; seed++) {
    for (const MapStyle *style = recipe.game->styles; style->name; style++)
      if (!strcmp(recipe.style, "all") || !strcasecmp(recipe.style, style->name))
        add_operand(list, alloc_format("%s:%s:%" PRIu64, recipe.game->name, style->name, seed));
    if (seed == recipe.last_seed)
      break;
  }
  return true;
}

static int is_map_file(const struct dirent *entry) {
  const char *dot = strrchr(entry->d_name, '.');
  return entry->d_name[0] != '.' && dot && (!strcasecmp(dot, ".json") || !strcasecmp(dot, ".wrld"));
}

/* `shipped_game` is NULL for a folder of the user's. */
static bool add_folder(MapList *list, const char *folder, const char *shipped_game, Error *error) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_map_file, versionsort);
  const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
  for (int i = 0; i < count; i++) {
    char *name = file_stem(entries[i]->d_name);
    add_operand(list, shipped_game ? alloc_format("%s/%s", shipped_game, name)
                                   : alloc_format("%s%s%s", folder, separator, entries[i]->d_name));
    free(name);
    free(entries[i]);
  }
  free((void *)entries);
  return count > 0 || FAIL(error, "%s: this folder has no .json or .wrld file", folder);
}

static bool add_expanded(MapList *list, const char *operand, Error *error) {
  if (is_recipe(operand))
    return add_recipe(list, operand, error);
  if (file_is_folder(operand))
    return add_folder(list, operand, NULL, error);
  char *shipped = exists(operand) ? NULL : shipped_path(operand);
  bool ok = true;
  if (shipped && file_is_folder(shipped))
    ok = add_folder(list, shipped, operand, error);
  else
    add_operand(list, alloc_string(operand));
  free(shipped);
  return ok;
}

bool map_list_expand(MapList *list, const StringList *operands, Error *error) {
  *list = (MapList){0};
  for (size_t i = 0; i < operands->count; i++)
    if (!add_expanded(list, operands->items[i], error))
      return false;
  if (list->count > MAP_LIST_LIMIT)
    return FAIL(error, "that is more maps than the limit of %d", MAP_LIST_LIMIT);
  list->maps = NEW(Map *, list->count);
  return list->count || FAIL(error, "name at least one map");
}

bool map_list_shipped(MapList *list, const Game *game, Error *error) {
  *list = (MapList){0};
  char *folder = shipped_path(game->name);
  bool ok = folder ? add_folder(list, folder, game->name, error)
                   : FAIL(error, "the shipped maps are missing");
  free(folder);
  return ok;
}

bool map_list_open(MapList *list, const StringList *operands, Error *error) {
  if (!map_list_expand(list, operands, error))
    return false;
  for (size_t i = 0; i < list->count; i++)
    if (!(list->maps[i] = map_open(list->operands[i], error)))
      return false;
  return true;
}

void map_list_free(MapList *list) {
  for (size_t i = 0; i < list->count; i++) {
    free(list->operands[i]);
    if (list->maps)
      map_free(list->maps[i]);
  }
  free((void *)list->operands);
  free((void *)list->maps);
  *list = (MapList){0};
}

Fingerprint map_fingerprint(const Map *map) {
  Digest digest = digest_start();
  digest_add(&digest, text_span(&map->source));
  for (size_t i = 0; i < map->files.count; i++)
    digest_add(&digest, text_span(&map->files.attachments[i].contents));
  return digest_finish(&digest);
}

/* How often these two strings have been seen together, this time included. */
static uint64_t count_sighting(HashMap *seen, const char *first, const char *second) {
  Digest digest = digest_start();
  digest_add(&digest, span_of(first));
  digest_add(&digest, span_of(second));
  return ++*hash_map_at(seen, fingerprint_number(digest_finish(&digest)));
}

static bool is_repeat(HashMap *seen, const char *operand, const Map *map) {
  char *shipped = is_recipe(operand) || exists(operand) ? NULL : shipped_path(operand);
  char *place =
      is_recipe(operand) ? alloc_string(operand) : path_resolve(shipped ? shipped : operand);
  bool repeat = count_sighting(seen, place, "") > 1;
  free(place);
  free(shipped);
  return repeat || (map && count_sighting(seen, map->name, map_fingerprint(map).hex) > 1);
}

void map_list_drop_repeats(MapList *list) {
  HashMap seen = {0};
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (is_repeat(&seen, list->operands[i], list->maps[i])) {
      free(list->operands[i]);
      map_free(list->maps[i]);
    } else {
      list->operands[kept] = list->operands[i];
      list->maps[kept++] = list->maps[i];
    }
  }
  list->count = kept;
  free(seen.entries);
}

void map_list_tell_names_apart(MapList *list) {
  map_list_drop_repeats(list);
  HashMap taken = {0};
  uint64_t *numbers = NEW(uint64_t, list->count);
  for (size_t i = 0; i < list->count; i++)
    numbers[i] = count_sighting(&taken, list->maps[i]->name, "");
  for (size_t i = 0; i < list->count; i++) {
    Map *map = list->maps[i];
    if (numbers[i] == 1)
      continue;
    char *name = NULL;
    do {
      free(name);
      name = alloc_format("%s (%" PRIu64 ")", map->name, numbers[i]++);
    } while (count_sighting(&taken, name, "") > 1);
    free(map->name);
    map->name = name;
  }
  free(numbers);
  free(taken.entries);
}
