/* Options that several subcommands share. */
#pragma once

#include "server/contest/scheduler.h"
#include "server/results/store.h"

/* How trials are played. All zeros are the defaults. */
typedef struct PlayOptions {
  bool lockstep;
  Pace pace;
  Seed seed;
  int64_t seeds;
  const char *rules;
  int64_t latency_ms;
} PlayOptions;

extern const Option play_options[];

/* Refuses options that contradict each other or these maps, and fills in the defaults. */
bool play_options_settle(PlayOptions *options, Map *const *maps, size_t count, Error *error);

/* The trial on `map` with the `index`th seed, counted from 0, but for its labels. */
TrialSetup play_options_setup(const PlayOptions *options, const Map *map, uint64_t index);

/* store_agree() on all of the settled options that can change a score on these maps. */
bool play_options_agree(const PlayOptions *options, Map *const *maps, size_t count, Store *store,
                        Error *error);

/* How bots are started. Begin from DEFAULT_BOT_OPTIONS. */
typedef struct BotOptions {
  StringList specs;
  RunnerOptions runner;
} BotOptions;

#define DEFAULT_BOT_OPTIONS                                                                        \
  {                                                                                                \
    .runner = {                                                                                    \
      .start_s = 15,                                                                               \
      .max_delay_ms = 100,                                                                         \
      .limits = {.memory_mb = 2048, .processes = 256, .output_mb = 256, .cpu_s = 3600}             \
    }                                                                                              \
  }

extern const Option bot_options[];

/* For commands that play a trial again if the server itself delayed it. */
extern const Option replay_options[];

/* Fills in `runner` from the settled `play`. */
bool bot_options_settle(BotOptions *options, const PlayOptions *play, Error *error);
