#include "common/games/rover/score.h"
#include "server/games/rover/describe.h"
#include "server/games/rover/generate.h"
#include "server/games/rover/keys.h"
#include "server/games/rover/path.h"
#include "server/games/rover/protocol.h"
#include "server/games/rover/scene.h"
#include "server/games/rover/traps.h"

static const Rules rules[] = {
    {.name = "task",
     .summary = "what the 2008 task text says",
     .detail = &(const RoverRuleSet){ROVER_RULES_TASK}},
    {.name = "2008",
     .summary = "the organisers' simulator, byte for byte",
     .strict_whitespace = true,
     .carries_commands = true,
     .detail = &(const RoverRuleSet){ROVER_RULES_2008}},
    {0},
};

static const EventName events[] = {
    {"B", "bounce"}, {"C", "crater"}, {"K", "caught"}, {"S", "home"}, {0}};

static double trial_score(const RunResult *runs, int count) {
  RoverBestRuns best = {0};
  for (int i = 0; i < count; i++)
    rover_best_runs_add(&best, runs[i].score);
  return rover_best_runs_total(&best);
}

static double score_bound(const void *data, int only_run) {
  const RoverMap *map = data;
  return only_run ? rover_path_run_ms(map, (size_t)only_run - 1, &(int64_t){ROVER_PATH_WORK})
                  : rover_path_score(map);
}

const Game rover_game = {
    .name = "rover",
    .summary = "drive home past boulders, craters and Martians (ICFP 2008)",
    .guide = "Drive to the green home in the middle as fast as you can. Boulders and the edge "
             "bounce you back. A crater or a Martian ends the run.",
    .unannounced = true,
    .pause_ms = 1000,
    .is_prompt = rover_is_prompt,
    .rules = rules,
    .styles = rover_styles,
    .keys = rover_keys,
    .events = events,
    .checks = {.course = rover_write_course, .each_run_starts = true, .traps = rover_traps},
    .load = rover_map_load,
    .free_map = rover_map_free,
    .describe = rover_describe,
    .generate = rover_generate,
    .open = rover_open,
    .close = rover_close,
    .start_run = rover_start_run,
    .step = rover_play_step,
    .quiet_until = rover_quiet_until,
    .trial_score = trial_score,
    .score_bound = score_bound,
    .bound_name = "Path",
    .draw_backdrop = rover_draw_backdrop,
    .draw_frame = rover_draw_frame,
};
