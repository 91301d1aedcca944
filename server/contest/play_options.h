/* The clock, seeds and rules with which a command plays its maps. */
#pragma once

#include "server/net/session.h"
#include "server/results/store.h"

/* How trials are played. All zeros are the defaults. */
typedef struct PlayOptions {
  bool lockstep;
  Pace pace;
  Seed seed;
  /* Each trial's seed is then a hash of it, so that those which are published tell nothing of the
   * seeds of other maps, or of further seeds. */
  bool seed_is_secret;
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

/* store_enrol_map(), with the seeds that it is to be played with. */
bool play_options_enrol_map(const PlayOptions *options, const Map *map, size_t position,
                            Store *store, Enrolled *enrolled, Error *error);

/* A seed from which the secret cannot be worked out, nor a seed with another name or number.
 * `name` may be NULL. */
uint64_t seed_from_secret(uint64_t secret, const char *name, uint64_t number);
