#include "common/games/rally/messages.h"
#include "server/games/rally/describe.h"
#include "server/games/rally/generate.h"
#include "server/games/rally/protocol.h"
#include "server/games/rally/scene.h"
#include "server/games/rally/traps.h"
#include "server/games/rover/keys.h"

#include <stdlib.h>

/* The person has the first rover, and keys that send the rover game's commands. */
static bool merge(void *state, bool from_person, Span command, Text *commands) {
  RoverControls *controls = state;
  RoverControls asked[RALLY_TEAM_SIZE];
  int rover = from_person ? 0 : 1;
  RoverControls before = controls[rover];
  if (rally_parse_drive(command, asked))
    controls[rover] = asked[rover];
  else if (!rover_controls_apply(&controls[rover], command))
    return false;
  if (!from_person || memcmp(&before, &controls[rover], sizeof before) != 0)
    rally_put_drive(commands, controls);
  return true;
}

static const Teamwork teamwork = {"champion", RALLY_TEAM_SIZE * sizeof(RoverControls), merge};

const Game rally_game = {
    .name = "rally",
    .summary = "race and block with two rovers, for two seats",
    .guide = "Pass the beacons in order, and finish the laps before the other team does. You drive "
             "the rover marked \"you\", and a built-in bot drives your team's other one. Rovers "
             "may block and ram each other. One that falls into a crater comes back after a wait.",
    .roles = {"blue", "yellow"},
    .pause_ms = 1000,
    .styles = rally_styles,
    .keys = rover_keys,
    .teamwork = &teamwork,
    .checks = {.shorten_key = "timeLimit",
               .shorten_to = 2000,
               .each_run_starts = true,
               .traps = rally_traps},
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
