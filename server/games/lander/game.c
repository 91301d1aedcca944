#include "server/games/lander/codingame.h"
#include "server/games/lander/scene.h"

#include <stdlib.h>

/* Time for a pilot to read the map, and for a bot to plan from the start that `I` gives. */
enum { COUNTDOWN_MS = 3000 };

/* What is sent during the countdown counts for the first step. */
static const Rules rules[] = {
    {.name = "standard", .summary = "the only rule set", .carries_commands = true}, {0}};

static const KeyBinding keys[] = {{"ArrowLeft", "turn left", "left;", "steady;"},
                                  {"ArrowRight", "turn right", "right;", "steady;"},
                                  {"ArrowUp", "full power", "burn;", "cut;"},
                                  {"ArrowDown", "turn upright", "upright;", NULL},
                                  {"w", "more power", "more;", NULL},
                                  {"s", "less power", "less;", NULL},
                                  {0}};

static const EventName events[] = {{"L", "landing"}, {"F", "failure"}, {0}};

const Game lander_game = {
    .name = "lander",
    .summary = "land a rocket on the least fuel, or in the shortest distance",
    .guide = "Land on a marked pad, slowly and upright, before the fuel runs out. The engine "
             "pushes the way that the rocket points. The flight starts after a count of three.",
    .pause_ms = COUNTDOWN_MS,
    .counts_down = true,
    .rules = rules,
    .styles = lander_styles,
    .importers = lander_importers,
    .keys = keys,
    .events = events,
    .dialects = lander_dialects,
    .checks = {.shorten_key = "time_limit_ms", .shorten_to = 3000},
    .load = lander_map_load,
    .free_map = lander_map_free,
    .describe = lander_map_describe,
    .generate = lander_generate,
    .open = lander_flight_open,
    .close = free,
    .start_run = lander_flight_start,
    .step = lander_flight_step,
    .draw_backdrop = lander_draw_backdrop,
    .draw_frame = lander_draw_frame,
};
