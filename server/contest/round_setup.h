/* Readies a store for a hosted round: its teams, terms and maps. */
#pragma once

#include "server/contest/play_options.h"
#include "server/contest/round_schedule.h"
#include "server/maps/map_source.h"

/* Set `store` and `terms`, and zero the rest. */
typedef struct RoundPlan {
  Store *store;
  Terms terms;
  Pace pace;
  Board *boards;
  size_t board_count;
  int lock_fd;
} RoundPlan;

/* Settles the terms and the seeds of `play`, and enrols the maps. `path` is the store's. Fails if
 * another host is serving it, or if that would change a closed round. Without maps it only settles
 * the terms. */
bool round_set_up(RoundPlan *plan, const char *path, PlayOptions *play, const MapList *maps,
                  Error *error);

/* After store_close(), because closing the lock sooner would drop SQLite's locks too. */
void round_plan_free(RoundPlan *plan);
