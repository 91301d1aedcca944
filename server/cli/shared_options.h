/* Options that several subcommands share. */
#pragma once

#include "server/contest/play_options.h"
#include "server/web/trial_outputs.h"

extern const Option play_options[];   /* within PlayOptions */
extern const Option output_options[]; /* within OutputOptions */

/* For a command with a default of its own: --seeds, and the rest of `play_options`. */
#define SEEDS_OPTION(play_offset, usual)                                                           \
  {                                                                                                \
    "seeds", 0, OPTION_INTEGER, (play_offset) + offsetof(PlayOptions, seeds), "COUNT",             \
        "play each map with COUNT seeds in a row (default: " usual ")", 1, 1e6                     \
  }
#define PLAY_OPTIONS_BUT_SEEDS (play_options + 1)

/* How bots are started. Begin from DEFAULT_BOT_OPTIONS. */
typedef struct BotOptions {
  StringList specs;
  JobOptions job;
} BotOptions;

#define DEFAULT_BOT_OPTIONS                                                                        \
  {                                                                                                \
    .job = {                                                                                       \
      .launch = {.start_s = 15,                                                                    \
                 .limits = {.memory_mb = 2048,                                                     \
                            .processes = 256,                                                      \
                            .output_mb = 256,                                                      \
                            .cpu_s = CPU_LIMIT_OF_MAP}},                                           \
      .max_delay_ms = DEFAULT_MAX_DELAY_MS                                                         \
    }                                                                                              \
  }

extern const Option bot_options[];
/* For commands that play a trial again if the server itself delayed it. */
extern const Option replay_options[];

/* Fills in `job` from the settled `play`. */
bool bot_options_settle(BotOptions *options, const PlayOptions *play, Error *error);

/* Appends each of the group's options whose value in `settings` is not that in `defaults`, as it
 * would be typed. Lists and seeds are left out. */
void options_add_changed(Text *out, const Option *group, const void *settings,
                         const void *defaults);
