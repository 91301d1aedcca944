/* Reads, describes and generates Mastermind maps. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/mastermind/world.h"

#include <strings.h>

enum { SECRET_LIMIT = 10000, DEFAULT_GUESSES = 10, GENERATED_SECRETS = 20 };

/* A map's keys are also the generator's settings. `map` comes in holding the defaults. */
static void read_keys(Json object, MastermindMap *map) {
  CodeRules *rules = &map->rules;
  int64_t pegs = json_integer_or(object, "pegs", 1, CODE_PEG_LIMIT, rules->pegs);
  int64_t colours = json_integer_or(object, "colours", 2, CODE_COLOUR_LIMIT, rules->colours);
  int64_t guesses = json_integer_or(object, "guesses", 1, CODE_GUESS_LIMIT, DEFAULT_GUESSES);
  Error error;
  if (!code_rules_make(pegs, colours, guesses, rules, &error))
    json_fail(object, "%s", error.message);

  Json secrets = json_find(object, "secrets");
  if (cJSON_IsString(secrets.item)) {
    map->plays_all = true;
    if (strcasecmp(json_as_string(secrets), "all") != 0)
      json_fail(secrets, "must be a number or \"all\"");
  } else if (secrets.item) {
    map->plays_all = false;
    map->runs = (int)json_as_integer(secrets, 1, SECRET_LIMIT);
  }
  if (map->plays_all && rules->count > SECRET_LIMIT)
    json_fail(object, "all %d codes are too many to play: set \"secrets\" to at most %d",
              rules->count, SECRET_LIMIT);
  else if (map->plays_all)
    map->runs = rules->count;
}

void *mastermind_load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  MastermindMap *map = NEW(MastermindMap, 1);
  *map = (MastermindMap){.rules = {.pegs = 4, .colours = 6}, .runs = 1, .plays_all = true};
  read_keys(root, map);
  facts->runs = map->runs;
  facts->worst_score = code_miss_score(&map->rules);
  return map;
}

void mastermind_describe(const void *opaque, cJSON *report) {
  const MastermindMap *map = opaque;
  cJSON_AddNumberToObject(report, "pegs", map->rules.pegs);
  cJSON_AddNumberToObject(report, "colours", map->rules.colours);
  cJSON_AddNumberToObject(report, "codes", map->rules.count);
  cJSON_AddNumberToObject(report, "guesses", map->rules.guesses);
  cJSON_AddStringToObject(report, "secrets", map->plays_all ? "all" : "drawn at random");
}

const MapStyle mastermind_styles[] = {
    {"medium", "4 pegs, 5 to 8 colours (--set pegs, colours, guesses, secrets)"},
    {"small", "3 pegs, 3 to 6 colours"},
    {"large", "5 pegs, 6 to 9 colours"},
    {0}};

bool mastermind_generate(const GenerateRequest *request, Text *text, Error *error) {
  static const struct {
    int pegs, least_colours, most_colours;
  } sizes[] = {{4, 5, 8}, {3, 3, 6}, {5, 6, 9}};
  (void)error;
  Random random = random_seeded(request->seed, 0);
  MastermindMap map = {.rules.pegs = sizes[request->style].pegs, .runs = GENERATED_SECRETS};
  map.rules.colours = random_between(&random, sizes[request->style].least_colours,
                                     sizes[request->style].most_colours);
  read_keys(request->settings, &map);
  text_format(text, "{\"game\": \"mastermind\", \"pegs\": %d, \"colours\": %d, \"guesses\": %d, ",
              map.rules.pegs, map.rules.colours, map.rules.guesses);
  if (map.plays_all)
    text_add(text, "\"secrets\": \"all\"}\n");
  else
    text_format(text, "\"secrets\": %d}\n", map.runs);
  return true;
}
