/* Plays the trials of a league or of heats that a store lacks. */
#pragma once

#include "server/cli/play_options.h"
#include "server/maps/map_source.h"
#include "server/process/entries/entry_list.h"
#include "server/web/trial_outputs.h"

enum { TOURNAMENT_TRIAL_LIMIT = 10000000 };

/* Settled before the tournament starts. Paths are resolved. */
typedef struct TournamentPlan {
  const PlayOptions *play;
  const RunnerOptions *runner;
  OutputOptions outputs;
  const char *install_folder;
  double install_s;
  double cut;             /* 0 for a league */
  uint64_t shard, shards; /* from 0; 0 of 1 is the whole */
  bool prune, retry_faults;
  MapList maps;    /* their names differ */
  EntryList field; /* by label */
} TournamentPlan;

/* False if it was interrupted, or if the arena failed. What was played is stored either way. */
bool tournament_play(TournamentPlan *plan, Store *store, Error *error);
