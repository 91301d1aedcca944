#include "common/base/alloc.h"
#include "server/games/lander/codingame.h"
#include "server/games/lander/map.h"

/* The puzzle's zone, and the least width of its landing ground. */
enum { ZONE_WIDTH = 7000, ZONE_HEIGHT = 3000, LEAST_PAD_WIDTH = 1000 };

enum { X, Y, HORIZONTAL_SPEED, VERTICAL_SPEED, FUEL, ROTATE, POWER, STATE_SIZE };

/* The site's replays put the puzzle's constants before a test case. */
#define SITE_CONSTANTS "7000 3000 3.711 1.0 1.0 1 0 4 -90 90"

typedef struct Words {
  Span line, rest; /* what is left of this line, and the lines after it */
  size_t line_number;
} Words;

/* Empty at the end. A "#" starts a remark, which runs to the end of its line. */
static Span next_word(Words *words) {
  Span word = span_word(&words->line);
  while ((!word.length || word.data[0] == '#') && span_line(&words->rest, &words->line)) {
    words->line_number++;
    word = span_word(&words->line);
  }
  return word.length && word.data[0] != '#' ? word : span_of("");
}

static void skip_constants(Words *words) {
  Words ahead = *words;
  Span constants = span_of(SITE_CONSTANTS);
  for (double expected, found; span_number(&constants, &expected);)
    if (!span_number((Span[]){next_word(&ahead)}, &found) || found != expected)
      return;
  *words = ahead;
}

static bool read_numbers(Words *words, const char *what, double *numbers, size_t count,
                         Error *error) {
  for (size_t i = 0; i < count; i++) {
    Span word = next_word(words);
    if (!word.length)
      return FAIL(error, "the file ends %s %s", i ? "within" : "before", what);
    if (!span_number((Span[]){word}, &numbers[i]) || numbers[i] != round(numbers[i]) ||
        fabs(numbers[i]) > LANDER_DISTANCE_LIMIT)
      return FAIL(error, "line %zu: expected %s, in whole numbers, but found %s",
                  words->line_number, what, span_quote(word).text);
  }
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
  Words words = {.line = span_of(""), .rest = request->text};
  skip_constants(&words);
  double declared, state[STATE_SIZE];
  if (!read_numbers(&words, "the number of ground points", &declared, 1, error))
    return false;
  if (declared < 2 || declared > LANDER_POINT_LIMIT)
    return FAIL(error, "line %zu: the number of ground points must be from 2 to %d",
                words.line_number, LANDER_POINT_LIMIT);
  Vec points[LANDER_POINT_LIMIT];
  size_t count = (size_t)declared;
  for (size_t i = 0; i < count; i++) {
    double point[2];
    if (!read_numbers(&words, "a ground point, `x y`", point, 2, error))
      return false;
    points[i] = (Vec){point[0], point[1]};
  }
  if (!read_numbers(&words, "the first state, `X Y hSpeed vSpeed fuel rotate power`", state,
                    STATE_SIZE, error))
    return false;
  Span extra = next_word(&words);
  if (extra.length)
    return FAIL(error, "line %zu: %s follows the first state, which ends a test case",
                words.line_number, span_quote(extra).text);
  add_rules(map, state);
  add_site(map, points, count);
  return true;
}

const Importer lander_importers[] = {
    {"codingame", "a Mars Lander test case: the ground points, then the first state", convert},
    {0}};
