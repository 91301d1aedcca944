#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/maps/map_report.h"
#include "server/maps/map_source.h"
#include "server/maps/svg.h"
#include "server/support/columns.h"
#include "server/support/file.h"

#include <stdio.h>

typedef struct Settings {
  const char *style, *format, *output;
  Seed seed;
  StringList settings;
  bool json;
} Settings;

/* Each appends its output, and gives the exit status. */
typedef struct Action {
  const char *name;
  const char *operand; /* what it takes exactly one of, or NULL */
  int (*run)(const Settings *settings, const StringList *operands, Text *out, Error *error);
} Action;

static const Option options[] = {
    {"style", 0, OPTION_STRING, offsetof(Settings, style), "STYLE",
     "generate: the kind of map (default: the game's first)", 0, 0},
    {"seed", 0, OPTION_SEED, offsetof(Settings, seed), "N", "generate: the seed (default: 1)", 0,
     0},
    {"from", 0, OPTION_STRING, offsetof(Settings, format), "FORMAT", "import: the file's format", 0,
     0},
    {"set", 0, OPTION_LIST, offsetof(Settings, settings), "KEY=VALUE",
     "generate, import: one of the game's own settings", 0, 0},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL, "check: a line of JSON for each map",
     0, 0},
    {"output", 'o', OPTION_STRING, offsetof(Settings, output), "FILE",
     "write to FILE instead of stdout", 0, 0},
    {0},
};

static int check(const Settings *settings, const StringList *operands, Text *out, Error *error) {
  if (!operands->count)
    return USAGE(error, "check takes at least one MAP");
  MapList list;
  int status = map_list_expand(&list, operands, error) ? EXIT_DONE : EXIT_FAILED;
  for (size_t i = 0; list.maps && i < list.count; i++) {
    Error cause;
    Map *map = map_open(list.operands[i], &cause);
    if (map) {
      map_report(map, settings->json, out);
    } else {
      fprintf(stderr, "%s\n", cause.message);
      status = EXIT_FAILED;
    }
    map_free(map);
  }
  map_list_free(&list);
  return status;
}

static int generate(const Settings *settings, const StringList *operands, Text *out, Error *error) {
  const Game *game = game_named(operands->items[0], error);
  if (!game || !game_style(game, settings->style, error))
    return EXIT_USAGE;
  if (map_generate(game, settings->style, settings->seed.value, &settings->settings, out, error))
    return EXIT_DONE;
  text_truncate(out, 0);
  return EXIT_FAILED;
}

static int import(const Settings *settings, const StringList *operands, Text *out, Error *error) {
  if (!settings->format)
    return USAGE(error, "import needs --from FORMAT; 'syrtis map list' names the formats");
  const Importer *importer = game_importer(settings->format, error);
  if (!importer)
    return EXIT_USAGE;
  const char *path = operands->items[0];
  Text text = {0};
  Text notes = {0};
  Map *map = NULL;
  if (file_read_text(path, &text, error)) {
    ImportSource from = {text_span(&text), {.folder = file_folder(path)}, &notes};
    if (map_import(importer, from, &settings->settings, out, error))
      map = map_parse(path, text_span(out), (MapFiles){0}, error);
    if (!map)
      error_prefix(error, "%s", path);
  }
  int status = map ? EXIT_DONE : EXIT_FAILED;
  if (!map)
    text_truncate(out, 0);
  fputs(text_string(&notes), stderr);
  map_free(map);
  text_free(&notes);
  text_free(&text);
  return status;
}

static int render(const Settings *settings, const StringList *operands, Text *out, Error *error) {
  (void)settings;
  Map *map = map_open(operands->items[0], error);
  if (!map)
    return EXIT_FAILED;
  svg_render_map(map, out);
  map_free(map);
  return EXIT_DONE;
}

static void add_choice(Columns *table, const char *kind, const char *name, const char *summary) {
  text_format(&table->cells, "  %s\n%s\n%s\n", kind, name, summary);
}

static void list_game(const Game *game, Text *out) {
  text_format(out, "%s%s: %s\n  maps:", out->length ? "\n" : "", game->name, game->summary);
  MapList shipped;
  Error ignored;
  map_list_shipped(&shipped, game, &ignored);
  for (size_t i = 0; i < shipped.count; i++)
    text_format(out, " %s", shipped.operands[i] + strlen(game->name) + 1);
  text_add_char(out, '\n');
  map_list_free(&shipped);

  Columns table = {.alignment = "lll"};
  for (const MapStyle *style = game->styles; style->name; style++)
    add_choice(&table, "--style", style->name, style->summary);
  for (const Importer *importer = game->importers; importer && importer->format; importer++)
    add_choice(&table, "--from", importer->format, importer->summary);
  for (const Rules *rules = game->rules; rules && rules->name; rules++)
    add_choice(&table, "--rules", rules->name, rules->summary);
  for (const Dialect *dialect = game->dialects; dialect && dialect->name; dialect++)
    add_choice(&table, "--stdio", dialect->name, dialect->summary);
  columns_finish(&table, out);
}

static int list(const Settings *settings, const StringList *operands, Text *out, Error *error) {
  (void)settings;
  for (const Game *const *game = games; *game && !operands->count; game++)
    list_game(*game, out);
  for (size_t i = 0; i < operands->count; i++) {
    const Game *game = game_named(operands->items[i], error);
    if (!game)
      return EXIT_USAGE;
    list_game(game, out);
  }
  return EXIT_DONE;
}

static const Action actions[] = {{"check", NULL, check},
                                 {"generate", "GAME", generate},
                                 {"import", "FILE", import},
                                 {"render", "MAP", render},
                                 {"list", NULL, list}};

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  const Action *action = NULL;
  for (size_t i = 0; i < COUNT_OF(actions) && operands->count; i++)
    if (!strcmp(operands->items[0], actions[i].name))
      action = &actions[i];
  if (!action)
    return USAGE(error, "say what to do: check, generate, import, render or list");
  StringList rest = {.items = operands->items + 1, .count = operands->count - 1};
  if (action->operand && rest.count != 1)
    return USAGE(error, "%s takes one %s", action->name, action->operand);

  Text out = {0};
  int status = action->run(settings, &rest, &out, error);
  if (out.length && !(settings->output ? file_write(settings->output, text_span(&out), error)
                                       : file_print(text_span(&out), error)))
    status = EXIT_FAILED;
  text_free(&out);
  return status;
}

const Command map_command = {
    .name = "map",
    .operands = "check|generate|import|render|list ...",
    .summary = "Check, generate, import, draw and list maps.",
    .details = "  check MAP...               say what is in each map, or what is wrong with it\n"
               "  generate GAME              print a new map\n"
               "  import --from FORMAT FILE  print another program's level as a map\n"
               "  render MAP                 print a picture, as SVG\n"
               "  list [GAME...]             name the shipped maps, styles, formats and rule sets\n"
               "\n" MAP_OPERAND_HELP,
    .examples = "syrtis map generate rover --style maze --seed 7 > maze.json\n"
                "syrtis map check maze.json\n"
                "syrtis map render maze.json > maze.svg\n"
                "syrtis map import --from codingame case.txt > case.json",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.seed = {.value = 1}},
    .run = run,
};
