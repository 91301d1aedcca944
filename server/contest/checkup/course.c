#include "server/contest/checkup/course.h"

#include "server/kits/kits.h"
#include "server/maps/map_source.h"

#include <stdlib.h>

static Map *open_written(CourseWriter *writer, Error *error) {
  Text source = {0};
  writer(&source);
  Map *map = map_parse("checkup", text_span(&source), (MapFiles){0}, error);
  text_free(&source);
  return map;
}

/* Takes over the map. */
static Map *with_key(Map *map, const char *key, double value, Error *error) {
  cJSON *root = cJSON_Parse(map->source.data);
  cJSON_DeleteItemFromObject(root, key);
  cJSON_AddNumberToObject(root, key, value);
  char *source = cJSON_PrintUnformatted(root);
  Map *changed = map_parse(map->name, span_of(source ? source : ""), (MapFiles){0}, error);
  free(source);
  cJSON_Delete(root);
  map_free(map);
  return changed;
}

Map *course_open(const Game *game, CourseWriter *writer, Error *error) {
  const GameChecks *checks = &game->checks;
  if (writer || checks->course)
    return open_written(writer ? writer : checks->course, error);
  Text operand = {0};
  kit_add_first_map(game, &operand);
  Map *map = map_open(operand.data, error);
  text_free(&operand);
  return map && checks->shorten_key ? with_key(map, checks->shorten_key, checks->shorten_to, error)
                                    : map;
}
