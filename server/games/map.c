#include "server/games/map.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/support/file.h"

/* A 2008 map file has no "game" key. */
#define DEFAULT_GAME "rover"

static void free_files(MapFiles *files) {
  for (size_t i = 0; i < files->count; i++) {
    free(files->attachments[i].path);
    text_free(&files->attachments[i].contents);
  }
  free(files->attachments);
  free(files->folder);
}

static bool read_file(const MapFiles *files, const char *path, Text *contents, Error *error) {
  if (!files->folder)
    return FAIL(error, "the file %s did not come with the map", span_quote(span_of(path)).text);
  char *full_path = *path == '/' ? alloc_string(path) : alloc_format("%s/%s", files->folder, path);
  bool read = files->regular_only && !file_is_regular(full_path)
                  ? FAIL(error, "there is no file %s", span_quote(span_of(path)).text)
                  : file_read_text(full_path, contents, error);
  free(full_path);
  return read;
}

bool map_find_file(MapFiles *files, const char *path, Span *text, Error *error) {
  size_t index = 0;
  while (index < files->count && strcmp(files->attachments[index].path, path) != 0)
    index++;
  if (index == files->count) {
    Text contents = {0};
    if (!read_file(files, path, &contents, error)) {
      text_free(&contents);
      return false;
    }
    RESERVE(files->attachments, files->capacity, files->count + 1);
    files->attachments[files->count++] = (Attachment){alloc_string(path), contents};
  }
  *text = text_span(&files->attachments[index].contents);
  return true;
}

Span map_file(MapFiles *files, Json where, const char *path) {
  Span text = span_of("");
  Error error;
  if (json_ok(where) && !map_find_file(files, path, &text, &error))
    json_fail(where, "%s", error.message);
  return text;
}

static void load(Map *map, Json root) {
  Json name = json_find(root, "game");
  Error error;
  map->game = game_named(name.item ? json_as_string(name) : DEFAULT_GAME, &error);
  if (map->game)
    map->data = map->game->load(root, &map->files, &map->facts);
  else
    json_fail(name, "%s", error.message);
}

Map *map_parse(const char *name, Span source, MapFiles files, Error *error) {
  Map *map = NEW(Map, 1);
  *map = (Map){.name = alloc_string(name), .files = files, .facts = {.runs = 1, .seats = 1}};
  JsonDocument *document = json_open(source, error);
  if (document)
    load(map, json_root(document));
  bool names_no_game = document && !json_find(json_root(document), "game").item;
  if (!document || !json_close(document, error)) {
    Error cause = *error;
    if (names_no_game)
      error_set(error, "%s (without a \"game\" key it is read as a 2008 rover map)", cause.message);
    map_free(map);
    return NULL;
  }
  text_add_span(&map->source, source);
  return map;
}

cJSON *map_setting_value(const char *text) {
  cJSON *value = cJSON_ParseWithOpts(text, NULL, true);
  return value ? value : cJSON_CreateString(text);
}

static JsonDocument *open_settings(const StringList *settings) {
  JsonDocument *document = json_adopt(cJSON_CreateObject());
  Json root = json_root(document);
  for (size_t i = 0; settings && i < settings->count; i++) {
    char *key = alloc_string(settings->items[i]);
    char *equals = strchr(key, '=');
    if (equals) {
      *equals = '\0';
      cJSON_AddItemToObject(root.item, key, map_setting_value(equals + 1));
    } else {
      json_fail(root, "%s is not KEY=VALUE", span_quote(span_of(key)).text);
    }
    free(key);
  }
  return document;
}

/* An error in the settings comes first, as it may have caused the other. */
static bool close_settings(JsonDocument *document, bool made, Error *error) {
  if (!made)
    json_ignore(json_root(document));
  if (json_close(document, error))
    return made;
  error_prefix(error, "--set");
  return false;
}

bool map_generate(const Game *game, const char *style, uint64_t seed, const StringList *settings,
                  Text *source, Error *error) {
  const MapStyle *chosen = game_style(game, style, error);
  if (!chosen)
    return false;
  JsonDocument *document = open_settings(settings);
  MapFiles files = {.folder = alloc_string(".")};
  GenerateRequest request = {(int)(chosen - game->styles), seed, json_root(document), &files};
  bool made = json_ok(request.settings) && game->generate(&request, source, error);
  free_files(&files);
  return close_settings(document, made, error);
}

bool map_import(const Importer *importer, ImportSource from, const StringList *settings,
                Text *source, Error *error) {
  JsonDocument *document = open_settings(settings);
  Text unwanted_notes = {0};
  from.files.regular_only = true;
  ImportRequest request = {from.text, json_root(document), &from.files,
                           from.notes ? from.notes : &unwanted_notes};
  bool made = json_ok(request.settings) && importer->convert(&request, source, error);
  text_free(&unwanted_notes);
  free_files(&from.files);
  return close_settings(document, made, error);
}

bool map_keep_run(Map *map, int64_t run, Error *error) {
  if (run < 1 || run > map->facts.runs)
    return FAIL(error, "%s has no run %lld: its last is run %d", map->name, (long long)run,
                map->facts.runs);
  map->only_run = (int)run;
  map->facts.runs = 1;
  return true;
}

void map_free(Map *map) {
  if (!map)
    return;
  if (map->data)
    map->game->free_map(map->data);
  free_files(&map->files);
  text_free(&map->source);
  free(map->name);
  free(map);
}
