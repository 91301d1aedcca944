/* The policy behind `syrtis tournament`: the trials of a league or of heats that a store lacks. */
#pragma once

#include "server/contest/play_options.h"
#include "server/contest/program_watch.h"
#include "server/contest/scheduler.h"
#include "server/maps/map_source.h"
#include "server/process/entries/entry_list.h"
#include "server/results/settings.h"

enum { TOURNAMENT_TRIAL_LIMIT = 10000000 };

typedef struct TournamentPlan {
  PlayOptions *play; /* gets its seed from the store, unless it has one */
  Presentation presentation;
  const JobOptions *options;
  const char *store, *record; /* paths; `record` may be NULL */
  double cut;                 /* 0 for a league */
  uint64_t shard, shards;     /* from 0; 0 of 1 is the whole */
  bool prune, retry_faults;
  MapList maps; /* their names differ */
  BotList bots;
  /* Set by tournament_count_trials() and tournament_examine_entries(). */
  uint64_t trial_count;
  char *install_folder; /* the caller frees it */
  EntryList entries;    /* by label; set its options first, but for the folder */
  ProgramWatch *watch;  /* the caller frees it */
} TournamentPlan;

/* Fails if a map has more seats than there are entries, and past TOURNAMENT_TRIAL_LIMIT. */
bool tournament_count_trials(TournamentPlan *plan, Error *error);

/* Finds what each entry is and what it may see, and freezes it. A dry run installs it as well, and
 * leaves nothing beside the store, which may then be NULL. Fails if entries cannot be confined. */
bool tournament_examine_entries(TournamentPlan *plan, bool dry_run, Error *error);

/* Makes the store, and what is kept beside it or recorded, secrets from the entries. */
void tournament_hide_outputs(TournamentPlan *plan);

/* False if it was interrupted, or if the arena failed. What was played is stored either way. */
bool tournament_play(EventLoop *loop, TournamentPlan *plan, Store *store, JobOutputs outputs,
                     Error *error);
