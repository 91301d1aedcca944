#include "server/games/platformer/generate.h"
#include "server/games/platformer/import.h"
#include "server/games/platformer/protocol.h"
#include "server/games/platformer/scene.h"

static void *load(Json root, MapFiles *files, MapFacts *facts) {
  (void)files;
  Draft *draft = platformer_draft_create();
  platformer_read_draft(root, draft);
  Error error;
  PlatformerMap *map = json_ok(root) ? platformer_build_map(draft, &error) : NULL;
  if (map) {
    facts->runs = map->runs;
    facts->worst_score = failure_score(&map->level);
  } else if (json_ok(root)) {
    json_fail(root, "%s", error.message);
  }
  platformer_draft_free(draft);
  return map;
}

static void describe(const void *data, cJSON *report) {
  const PlatformerMap *map = data;
  const Level *level = &map->level;
  int enemies = 0;
  for (int i = 0; i < level->part_count; i++)
    enemies += level->parts[i].deadly;
  cJSON_AddStringToObject(report, "goal", platformer_goal_names[level->goal]);
  cJSON_AddNumberToObject(report, "columns", level->columns);
  cJSON_AddNumberToObject(report, "rows", level->rows);
  cJSON_AddNumberToObject(report, "coins", level->coin_count);
  cJSON_AddNumberToObject(report, "platforms", level->part_count - enemies);
  cJSON_AddNumberToObject(report, "enemies", enemies);
  cJSON_AddNumberToObject(report, "jump_height_tiles",
                          (double)rise_from(&level->movement, level->movement.jump) / TILE);
  int frames = platformer_prove(map, THOROUGH_PROOF_WORK);
  cJSON_AddStringToObject(report, "solvable", frames ? "yes" : "no route was found");
  if (frames)
    cJSON_AddNumberToObject(report, "found_route_ms", frames * FRAME_MS);
}

static const Importer importers[] = {
    {"smb", "Super Mario Bros. rows, as in the VGLC or the Mario AI Framework",
     platformer_import_smb},
    {"kid-icarus", "Kid Icarus rows, as in the VGLC", platformer_import_kid_icarus},
    {"lode-runner", "Lode Runner rows, as in the VGLC", platformer_import_lode_runner},
    {"tiled", "a map of the Tiled editor, as TMX or JSON", platformer_import_tiled},
    {0},
};

static const KeyBinding keys[] = {
    {"ArrowLeft", "left", "+l;", "-l;"},
    {"ArrowRight", "right", "+r;", "-r;"},
    {"ArrowUp", "climb", "+u;", "-u;"},
    {"ArrowDown", "climb down, drop", "+d;", "-d;"},
    {" ", "jump", "+j;", "-j;"},
    {"Shift", "sprint", "+s;", "-s;"},
    {0},
};

static const EventName events[] = {
    {"C", "coin"}, {"L", "late plan"}, {"W", "finish"}, {"X", "failure"}, {0},
};

const Game platformer_game = {
    .name = "platformer",
    .summary = "run, jump and climb through a tile level whose physics are hidden",
    .guide = "Reach the exit as soon as you can. Some levels ask you to collect every coin, or to "
             "catch the yellow runner, instead. Spikes, enemies and pits end the run.",
    .pause_ms = 500,
    .styles = platformer_styles,
    .importers = importers,
    .keys = keys,
    .events = events,
    .checks = {.shorten_key = "time_limit_s", .shorten_to = 1},
    .load = load,
    .free_map = platformer_free_map,
    .describe = describe,
    .generate = platformer_generate,
    .open = platformer_open,
    .close = platformer_close,
    .start_run = platformer_start_run,
    .step = platformer_play_step,
    .draw_backdrop = platformer_draw_backdrop,
    .draw_frame = platformer_draw_frame,
};
