#include "common/base/alloc.h"
#include "server/games/lander/codingame.h"
#include "server/games/lander/map.h"

/* The puzzle's zone, and the least width of its landing ground. */
enum { ZONE_WIDTH = 7000, ZONE_HEIGHT = 3000, LEAST_PAD_WIDTH = 1000 };

enum { X, Y, HORIZONTAL_SPEED, VERTICAL_SPEED, FUEL, ROTATE, POWER, STATE_SIZE };

typedef struct Lines {
  Span rest;
  size_t number;
} Lines;

/* Skips blank lines and remarks. */
static bool next_line(Lines *lines, Span *line) {
  while (span_line(&lines->rest, line)) {
    lines->number++;
    *line = span_trim(*line);
    if (line->length && line->data[0] != '#')
      return true;
  }
  return false;
}

static bool read_line(Lines *lines, const char *what, double *numbers, size_t count, Error *error) {
  Span line;
  if (!next_line(lines, &line))
    return FAIL(error, "the file ends before %s", what);
  Span rest = line;
  bool read = true;
  for (size_t i = 0; i < count && read; i++)
    read = span_number(&rest, &numbers[i]) && numbers[i] == round(numbers[i]) &&
           fabs(numbers[i]) <= LANDER_DISTANCE_LIMIT;
  if (!read || span_trim(rest).length)
    return FAIL(error, "line %zu: expected %s, in whole numbers, but found %s", lines->number, what,
                span_quote(line).text);
  return true;
}

static void add_rules(Text *map, const double *state) {
  text_format(map,
              "{\n  \"game\": \"lander\",\n  \"goal\": \"fuel\",\n  \"step_ms\": 1000,\n"
              "  \"time_limit_ms\": 3600000,\n  \"whole_numbers\": true,\n  \"disclose\": true,\n"
              "  \"gravity\": 3.711,\n"
              "  \"bounds\": {\"left\": 0, \"right\": %d, \"ceiling\": %d},\n"
              "  \"landing\": {\"horizontal_speed\": 20, \"vertical_speed\": 40, \"tilt\": 0},\n"
              "  \"rocket\": {\"fuel\": %.0f, \"thrust\": 4, \"fuel_flow\": 4, \"max_power\": 4, "
              "\"power_rate\": 1, \"turn_rate\": 15},\n"
              "  \"start\": {\"x\": %.0f, \"y\": %.0f, \"vx\": %.0f, \"vy\": %.0f, \"tilt\": %.0f, "
              "\"power\": %.0f},\n",
              ZONE_WIDTH, ZONE_HEIGHT, state[FUEL], state[X], state[Y], state[HORIZONTAL_SPEED],
              state[VERTICAL_SPEED], state[ROTATE], state[POWER]);
}

/* Where no level ground is as wide as the puzzle promises, no pad is named and any will do. */
static void add_site(Text *map, const Vec *points, size_t count) {
  LanderPad *pads = NEW(LanderPad, count);
  size_t level_count = lander_level_stretches(points, count, pads), pad_count = 0;
  for (size_t i = 0; i < level_count; i++)
    if (pads[i].right - pads[i].left >= LEAST_PAD_WIDTH)
      pads[pad_count++] = pads[i];
  lander_map_add_site(map, points, count, pads, pad_count);
  free(pads);
}

static bool convert(const ImportRequest *request, Text *map, Error *error) {
  Lines lines = {.rest = request->text};
  double declared, state[STATE_SIZE];
  if (!read_line(&lines, "the number of ground points", &declared, 1, error))
    return false;
  if (declared < 2 || declared > LANDER_POINT_LIMIT)
    return FAIL(error, "line %zu: the number of ground points must be from 2 to %d", lines.number,
                LANDER_POINT_LIMIT);
  Vec points[LANDER_POINT_LIMIT];
  size_t count = (size_t)declared;
  for (size_t i = 0; i < count; i++) {
    double point[2];
    if (!read_line(&lines, "a ground point, `x y`", point, 2, error))
      return false;
    points[i] = (Vec){point[0], point[1]};
  }
  if (!read_line(&lines, "the first state, `X Y hSpeed vSpeed fuel rotate power`", state,
                 STATE_SIZE, error))
    return false;
  Span extra;
  if (next_line(&lines, &extra))
    return FAIL(error, "line %zu: %s follows the first state, which ends a test case", lines.number,
                span_quote(extra).text);
  add_rules(map, state);
  add_site(map, points, count);
  return true;
}

const Importer lander_importers[] = {
    {"codingame", "a Mars Lander test case: the ground points, then the first state", convert},
    {0}};
