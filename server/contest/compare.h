/* The policy behind `syrtis compare`: two bots on the same maps and seeds, until it is clear. */
#pragma once

#include "server/contest/comparison.h"
#include "server/contest/play_options.h"
#include "server/contest/program_watch.h"
#include "server/contest/scheduler.h"
#include "server/maps/map_source.h"

typedef struct ComparePlan {
  PlayOptions *play;
  const JobOptions *options;
  MapList maps;      /* each is opened when it is needed */
  BotList bots;      /* the baseline, then the candidate */
  EntryList entries; /* of those */
  double margin;     /* as a share */
  size_t worst_limit;
  bool all;
  const char *logs; /* a folder for the bots' output, or NULL */
  /* A `match` command with these options and bots, to which a seed and a map are added. */
  const char *match_options, *match_bots;
} ComparePlan;

/* Opens enough of the maps to find mistakes early, and settles `play`. Gives an exit status. */
int compare_prepare(ComparePlan *plan, Error *error);

/* Call comparison_free() either way. After an interruption it holds what was found so far. */
bool compare_play(ComparePlan *plan, JobOutputs outputs, EventLoop *loop, Comparison *comparison,
                  Error *error);
