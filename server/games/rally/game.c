#include "server/games/rally/describe.h"
#include "server/games/rally/generate.h"
#include "server/games/rally/protocol.h"
#include "server/games/rally/scene.h"

#include <stdlib.h>

const Game rally_game = {
    .name = "rally",
    .summary = "race and block with two rovers, for two seats",
    .pause_ms = 1000,
    .styles = rally_styles,
    .checks = {.shorten_key = "timeLimit", .shorten_to = 2000, .each_run_starts = true},
    .load = rally_map_load,
    .free_map = rally_map_free,
    .describe = rally_describe,
    .generate = rally_generate,
    .open = rally_open,
    .close = free,
    .start_run = rally_start_run,
    .step = rally_play_step,
    .quiet_until = rally_quiet_until,
    .draw_backdrop = rally_draw_backdrop,
    .draw_frame = rally_draw_frame,
};
