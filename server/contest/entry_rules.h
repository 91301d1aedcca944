/* What the contests that run entries themselves have in common. */
#pragma once

#include "server/contest/job.h"
#include "server/maps/map_source.h"
#include "server/process/entries/secrets.h"
#include "server/results/store.h"

/* store_agree() on how entries are started, and on their limits. */
bool entry_rules_agree(const JobOptions *options, bool confined, const MapList *maps, Store *store,
                       Error *error);

/* Adds the maps' files, and those that they name. */
void entry_rules_hide_maps(Secrets *secrets, const MapList *maps);
