/* The seed of a tournament that was given none. */
#pragma once

#include "server/contest/play_options.h"
#include "server/maps/map_source.h"

/* Within a transaction. Sets the seeds of `play` or of the maps to the store's secret seed, or to
 * those that it was played with, or else to a new secret seed, which the store keeps.
 *
 * That is random, unless there is a digest of the whole `field`. Shards that start apart have
 * nothing in common but their entries and maps, so theirs is a hash of those, which nobody can work
 * out who lacks even one of them. */
bool secret_seed_settle(Store *store, PlayOptions *play, const MapList *maps,
                        const Fingerprint *field, Error *error);
