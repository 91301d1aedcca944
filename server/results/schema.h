/* The store's tables, and the way to them from each earlier version.
 *
 * `PRAGMA user_version` is the schema's version, and a later one is refused. A command that only
 * reads never upgrades a store, since an older Syrtis may still be using it. The journal is a plain
 * rollback one, because WAL fails on network file systems.
 *
 *   rules     What all results share: the clock, the rule set, the limits.
 *   settings  `title`, `ranking` and `seed key`, from which a tournament's seeds are hashed.
 *   entries   A row for each version of an entry; `counts` is 1 for the one in the standings.
 *   maps      Likewise for maps.
 *   seeds     The seeds that each map is played with, as signed 64-bit integers.
 *   trials    `second_entry` is 0 for none. `relative_recording` starts at the store's folder.
 *   seats     A row for each seat of a trial. `log` is the last 4 KB of output, after a fault, and
 *             `runs_crc` serves to find identical entries.
 *   teams     A team's name and its token's hash.
 *   terms     A hosted round's seed, attempts and connections, and whether it is closed.
 *   season, season_maps, rungs, submissions   A season's terms, maps, fixed bots and uploads.
 *
 * The view `results` joins each seat to its trial, and gives it an `opponent`, which is 0 for none.
 */
#pragma once

#include "server/results/query.h"

/* 0 for a file that holds nothing yet. Fails the store for any other file, or a later version. */
int64_t schema_version(Store *store);

/* In one transaction, so that a kill leaves the store either as it was or up to date. */
void schema_upgrade(Store *store);
