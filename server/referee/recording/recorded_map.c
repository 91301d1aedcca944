#include "server/referee/recording/recorded_map.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/referee/recording/line.h"
#include "server/support/file.h"
#include "server/support/gzip.h"

#include <stdio.h>

bool recording_is(const char *path) {
  FILE *file = file_is_regular(path) ? fopen(path, "rbe") : NULL;
  if (!file)
    return false;
  char start[2];
  size_t length = fread(start, 1, sizeof start, file);
  fclose(file);
  return gzip_is((Span){start, length}) || recording_has_signature(path);
}

static MapFiles read_files(const cJSON *object) {
  MapFiles files = {0};
  const cJSON *file = NULL;
  cJSON_ArrayForEach (file, object) {
    if (!file->string || !cJSON_IsString(file))
      continue;
    RESERVE(files.attachments, files.capacity, files.count + 1);
    Attachment *attachment = &files.attachments[files.count++];
    *attachment = (Attachment){.path = alloc_string(file->string)};
    text_add(&attachment->contents, file->valuestring);
  }
  return files;
}

static Map *parse_map_line(const Recording *recording, Span line, Error *error) {
  cJSON *object = line_parse(line, error);
  const char *source = line_string(object, "source");
  Map *map = NULL;
  if (source)
    map = map_parse(recording->map_name, span_of(source),
                    read_files(cJSON_GetObjectItemCaseSensitive(object, "files")), error);
  else
    error_set(error, "is missing from line 2");
  if (!map)
    error_prefix(error, "its map");
  cJSON_Delete(object);
  return map;
}

Map *recording_map(const Recording *recording, Error *error) {
  Span rest = text_span(&recording->lines);
  Span line;
  line_next(&rest, &line);
  if (!line_next(&rest, &line)) {
    error_set(error, "cut short before its map ends");
    return NULL;
  }
  Map *map = parse_map_line(recording, line, error);
  if (!map)
    return NULL;
  map->recorded_seed = (Seed){recording->seed, true};
  map->recorded_rules = game_rules(map->game, recording->rules, error);
  if (map->recorded_rules)
    return map;
  map_free(map);
  return NULL;
}

Map *recording_open_map(const char *path, Error *error) {
  Recording recording;
  Map *map = NULL;
  if (recording_read_sound(&recording, path, error)) {
    map = recording_map(&recording, error);
    if (!map)
      error_prefix(error, "%s", path);
  }
  recording_free(&recording);
  return map;
}
