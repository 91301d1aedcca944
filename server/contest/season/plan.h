/* All that a season is given, and what it makes of that before it starts. */
#pragma once

#include "server/contest/job.h"
#include "server/contest/play_options.h"
#include "server/contest/season/map_pool.h"
#include "server/contest/season/uploads.h"
#include "server/process/entries/entry_list.h"
#include "server/results/leaderboard.h"

/* It must stay where it is until it is freed. */
typedef struct SeasonPlan {
  /* Given. */
  PlayOptions *play;
  const JobOptions *job;
  MapPool daily_maps, final_maps;
  BotList rung_bots;
  EntryList rungs;          /* with its `options`, but for the folder */
  Uploads uploads;          /* with its gap and budget */
  int64_t recording_budget; /* in bytes */
  /* Made. */
  char *folder, *rung_folder, *build_folder, *recording_folder;
  InstallOptions builds;
  int64_t *rung_entries;
  SeasonResults results;
  int lock; /* a descriptor, or 0 */
} SeasonPlan;

/* Opens the maps, which must be of one game, and settles `play` for them. Without `final` operands,
 * the final is played on generated maps. */
bool season_plan_open_maps(SeasonPlan *plan, const StringList *daily, const StringList *final,
                           Error *error);

/* Takes the folder beside the store, which only one season may use at a time, and installs the
 * rungs. Fails where bots cannot be confined. */
bool season_plan_prepare_folder(SeasonPlan *plan, EventLoop *loop, const char *store_path,
                                Error *error);

/* Within a transaction. Agrees the rules, maps and rungs with the store, and reads its results. */
bool season_plan_enrol(SeasonPlan *plan, Store *store, Error *error);

void season_plan_free(SeasonPlan *plan);
