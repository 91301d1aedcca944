/* The clock, seeds and rules with which a command plays its maps. */
#pragma once

#include "server/net/session.h"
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

/* Refuses options that contradict each other or these maps, and fills in the defaults. */
bool play_options_settle(PlayOptions *options, Map *const *maps, size_t count, Error *error);

/* The trial on `map` with the `index`th seed, counted from 0, but for its labels. */
TrialSetup play_options_setup(const PlayOptions *options, const Map *map, uint64_t index);

/* store_agree() on all of the settled options that can change a score on these maps. */
bool play_options_agree(const PlayOptions *options, Map *const *maps, size_t count, Store *store,
                        Error *error);
