/* Map files: reading and writing. */
#include "common/base/alloc.h"
#include "common/games/platformer/messages.h"
#include "server/games/platformer/map.h"

#include <math.h>
#include <strings.h>

enum { FRAMES_PER_SECOND = 1000 / FRAME_MS };

/* A whole-number setting. */
typedef struct Setting {
  const char *key;
  size_t offset;
  int least, most, usual;
  bool always_written;
} Setting;

#define MOVEMENT(field) offsetof(Draft, level.movement.field)
static const Setting settings[] = {
    {"runs", offsetof(Draft, runs), 1, PLATFORMER_RUN_LIMIT, 3, false},
    {"body_width", offsetof(Draft, level.body_width), BODY_SIZE_LEAST, BODY_SIZE_LIMIT, 192, true},
    {"body_height", offsetof(Draft, level.body_height), BODY_SIZE_LEAST, BODY_SIZE_LIMIT, 256,
     true},
    {"speed", MOVEMENT(speed), 1, BODY_SPEED_LIMIT, 64, true},
    {"sprint_speed", MOVEMENT(sprint_speed), 0, BODY_SPEED_LIMIT, 0, false},
    {"acceleration", MOVEMENT(acceleration), 0, 2 * BODY_SPEED_LIMIT, 0, false},
    {"gravity", MOVEMENT(gravity), 1, BODY_SPEED_LIMIT, 16, true},
    {"jump", MOVEMENT(jump), 1, BODY_SPEED_LIMIT, 192, true},
    {"enemy_speed", offsetof(Draft, enemy_speed), 0, PART_SPEED_LIMIT, 32, false},
    {"target_speed", offsetof(Draft, target_speed), 1, BODY_SPEED_LIMIT, 40, false},
    {"target_seed", offsetof(Draft, target_seed), 0, INT32_MAX, 1, false},
};

typedef struct Switch {
  const char *key;
  size_t offset;
} Switch;

static const Switch switches[] = {
    {"variable_jump", MOVEMENT(variable_jump)},
    {"double_jump", MOVEMENT(double_jump)},
    {"wrap", offsetof(Draft, level.wraps)},
};

enum { USUAL_TIME_LIMIT_S = 300 };

static void *field(const Draft *draft, size_t offset) {
  return (char *)draft + offset;
}

Draft *platformer_draft_create(void) {
  Draft *draft = NEW(Draft, 1);
  for (size_t i = 0; i < COUNT_OF(settings); i++)
    *(int *)field(draft, settings[i].offset) = settings[i].usual;
  draft->level.frame_limit = USUAL_TIME_LIMIT_S * FRAMES_PER_SECOND;
  return draft;
}

void platformer_draft_free(Draft *draft) {
  platformer_level_free(&draft->level);
  free(draft);
}

bool platformer_draft_add(Draft *draft, Patrol patrol, Error *error) {
  if (draft->patrol_count == LEVEL_PART_LIMIT)
    return FAIL(error, "there are more than %d platforms and enemies", LEVEL_PART_LIMIT);
  draft->patrols[draft->patrol_count++] = patrol;
  return true;
}

void platformer_read_settings(Json object, Draft *draft) {
  for (const Setting *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
    int *value = field(draft, setting->offset);
    *value = (int)json_integer_or(object, setting->key, setting->least, setting->most, *value);
  }
  for (size_t i = 0; i < COUNT_OF(switches); i++) {
    bool *value = field(draft, switches[i].offset);
    *value = json_bool_or(object, switches[i].key, *value);
  }
  Level *level = &draft->level;
  level->goal = (LevelGoal)json_choice_or(object, "goal", platformer_goal_names, (int)level->goal);
  double per_second = FRAMES_PER_SECOND;
  level->frame_limit = (int)lround(per_second * json_number_or(object, "time_limit_s", 1,
                                                               LEVEL_FRAME_LIMIT / per_second,
                                                               level->frame_limit / per_second));
}

bool platformer_is_setting(const char *key) {
  bool found = !strcasecmp(key, "goal") || !strcasecmp(key, "time_limit_s");
  for (size_t i = 0; i < COUNT_OF(settings); i++)
    found |= !strcasecmp(key, settings[i].key);
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    found |= !strcasecmp(key, switches[i].key);
  return found;
}

/* Rows that end early, as they do where an editor trims spaces, are filled with empty tiles. */
static void read_rows(Json rows, Level *level) {
  size_t count = json_length(rows, 1, LEVEL_SIDE_LIMIT);
  size_t longest = 0;
  JSON_EACH (row, rows) {
    const char *text = json_as_string(row);
    size_t known = strspn(text, TILE_SYMBOLS "PTe ");
    if (text[known])
      json_fail(row, "column %zu starts %s, which is none of the symbols %s", known,
                span_quote(span_of(text + known)).text, TILE_SYMBOLS "PTe");
    longest = known > longest ? known : longest;
  }
  Error error;
  if (json_ok(rows) && !platformer_level_resize(level, (int64_t)longest, (int64_t)count, &error))
    json_fail(rows, "%s", error.message);
  char *line = level->tiles;
  JSON_EACH (row, rows) {
    const char *text = json_as_string(row);
    for (size_t i = 0; text[i]; i++)
      line[i] = (char)(text[i] == ' ' ? TILE_EMPTY : text[i]);
    line += level->columns;
  }
}

/* [column, row], counted from 0 at the top left, as one counts in the text. */
static Spot read_place(Json place, const Level *level, int width) {
  json_length(place, 2, 2);
  Json column = json_first(place);
  Json row = column.item ? json_next(column) : column;
  int x = (int)json_as_integer(column, 0, level->columns - width);
  return (Spot){x, level->rows - 1 - (int)json_as_integer(row, 0, level->rows - 1)};
}

static void read_patrols(Json list, bool deadly, Draft *draft) {
  const Level *level = &draft->level;
  JSON_EACH (entry, list) {
    Patrol patrol = {.deadly = deadly, .width = 1};
    if (!deadly)
      patrol.width = (int)json_integer_or(entry, "width", 1, level->columns,
                                          least_of(USUAL_PLATFORM_WIDTH, level->columns));
    patrol.from = read_place(json_get(entry, "from"), level, patrol.width);
    patrol.to = read_place(json_get(entry, "to"), level, patrol.width);
    patrol.speed = (int)json_integer_or(entry, "speed", 1, PART_SPEED_LIMIT, USUAL_PATROL_SPEED);
    Error error;
    if (!platformer_draft_add(draft, patrol, &error))
      json_fail(list, "%s", error.message);
  }
}

void platformer_read_draft(Json root, Draft *draft) {
  platformer_read_settings(root, draft);
  read_rows(json_get(root, "rows"), &draft->level);
  read_patrols(json_find(root, "platforms"), false, draft);
  read_patrols(json_find(root, "enemies"), true, draft);
}

static void write_patrols(const Draft *draft, bool deadly, Text *out) {
  int top = draft->level.rows - 1;
  bool any = false;
  for (const Patrol *patrol = draft->patrols; patrol < draft->patrols + draft->patrol_count;
       patrol++) {
    if (patrol->deadly != deadly)
      continue;
    text_add(out, any ? ",\n" : deadly ? "  \"enemies\": [\n" : "  \"platforms\": [\n");
    text_format(out, "    {\"from\": [%d, %d], \"to\": [%d, %d], ", patrol->from.x,
                top - patrol->from.y, patrol->to.x, top - patrol->to.y);
    if (!deadly)
      text_format(out, "\"width\": %d, ", patrol->width);
    text_format(out, "\"speed\": %d}", patrol->speed);
    any = true;
  }
  if (any)
    text_add(out, "\n  ],\n");
}

void platformer_write_draft(const Draft *draft, const char *comment, Text *out) {
  const Level *level = &draft->level;
  text_add(out, "{\n  \"game\": \"platformer\",\n  \"comment\": ");
  text_add_json_string(out, span_of(comment));
  text_format(out,
              ",\n  \"goal\": \"%s\",\n  \"time_limit_s\": ", platformer_goal_names[level->goal]);
  text_add_decimal(out, (double)level->frame_limit / FRAMES_PER_SECOND, 2);
  text_add(out, ",\n");
  for (const Setting *setting = settings; setting < settings + COUNT_OF(settings); setting++) {
    int value = *(int *)field(draft, setting->offset);
    if (setting->always_written || value != setting->usual)
      text_format(out, "  \"%s\": %d,\n", setting->key, value);
  }
  for (size_t i = 0; i < COUNT_OF(switches); i++)
    if (*(bool *)field(draft, switches[i].offset))
      text_format(out, "  \"%s\": true,\n", switches[i].key);
  write_patrols(draft, false, out);
  write_patrols(draft, true, out);
  text_add(out, "  \"rows\": [\n");
  for (int row = 0; row < level->rows; row++)
    text_format(out, "    \"%.*s\"%s\n", level->columns, level->tiles + row * level->columns,
                row + 1 < level->rows ? "," : "");
  text_add(out, "  ]\n}\n");
}
