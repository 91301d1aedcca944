#include "server/games/rover/describe.h"
#include "server/games/rover/generate.h"
#include "server/games/rover/scene.h"
#include "server/games/rover/score.h"
#include "server/games/rover/traps.h"
#include "server/games/rover/world.h"

static const Rules rules[] = {
    {.name = "task", .summary = "what the 2008 task text says", .detail = &rover_rules_task},
    {.name = "2008",
     .summary = "the organisers' simulator, byte for byte",
     .strict_whitespace = true,
     .carries_commands = true,
     .detail = &rover_rules_2008},
    {0},
};

/* Each first drives its control against the stop, so it works from any setting. */
#define ROLL "a;a;b;"
#define STRAIGHTEN "l;l;l;l;r;r;"
static const KeyBinding keys[] = {
    {"ArrowUp", "accelerate", "a;a;", ROLL},
    {"ArrowDown", "brake", "b;b;", ROLL},
    {"ArrowLeft", "hard left", "l;l;l;l;", STRAIGHTEN},
    {"ArrowRight", "hard right", "r;r;r;r;", STRAIGHTEN},
    {"a", "left", "l;l;l;l;r;", STRAIGHTEN},
    {"d", "right", "r;r;r;r;l;", STRAIGHTEN},
    {0},
};

static const EventName events[] = {
    {"B", "bounce"}, {"C", "crater"}, {"K", "caught"}, {"S", "home"}, {0}};

static double trial_score(const RunResult *runs, int count) {
  RoverTally tally = {0};
  for (int i = 0; i < count; i++)
    rover_tally_add(&tally, runs[i].score);
  return rover_tally_total(&tally);
}

const Game rover_game = {
    .name = "rover",
    .summary = "drive home past boulders, craters and Martians (ICFP 2008)",
    .unannounced = true,
    .pause_ms = 1000,
    .rules = rules,
    .styles = rover_styles,
    .keys = keys,
    .events = events,
    .checks = {.course = rover_write_course, .each_run_starts = true, .traps = rover_traps},
    .load = rover_map_load,
    .free_map = rover_map_free,
    .describe = rover_describe,
    .generate = rover_generate,
    .open = rover_world_open,
    .close = rover_world_close,
    .start_run = rover_world_start_run,
    .step = rover_world_step,
    .quiet_until = rover_world_quiet_until,
    .trial_score = trial_score,
    .draw_backdrop = rover_draw_backdrop,
    .draw_frame = rover_draw_frame,
};
