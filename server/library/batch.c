#include "common/base/random.h"
#include "server/library/call.h"
#include "server/library/episode.h"
#include "server/library/map_supply.h"

enum { BATCH_LIMIT = 1 << 20 };

struct SyrtisBatch {
  MapSupply supply;
  bool reuses_maps;
  size_t count, started;
  int seats;
  SyrtisWorld *worlds;
  Random *seeds; /* of each world's later episodes */
  char *scratch; /* one for all, which stays in the cache */
  size_t scratch_capacity;
};

/* Any program that reads it as a double gets it whole. */
static uint64_t next_seed(SyrtisBatch *batch, size_t index) {
  return random_next(&batch->seeds[index]) >> 11;
}

static SyrtisBatch *create(const SyrtisBatchOptions *options, Error *error) {
  const Adapter *adapter = adapter_named(options->game ? options->game : "", error);
  int seats = options->seats ? options->seats : 1;
  if (!adapter || !episode_check_seats(adapter, seats, error))
    return NULL;
  if (!options->count || options->count > BATCH_LIMIT) {
    error_set(error, "a batch has from 1 to %d worlds", BATCH_LIMIT);
    return NULL;
  }
  SyrtisBatch *batch = NEW(SyrtisBatch, 1);
  *batch = (SyrtisBatch){.reuses_maps = !options->never_reuse_maps,
                         .count = options->count,
                         .seats = seats,
                         .worlds = NEW(SyrtisWorld, options->count),
                         .seeds = NEW(Random, options->count)};
  for (size_t i = 0; i < batch->count; i++) {
    batch->worlds[i].seats = seats;
    batch->seeds[i] = random_seeded(i, 0);
  }
  if (map_supply_open(&batch->supply, adapter, options, error))
    return batch;
  syrtis_batch_free(batch);
  return NULL;
}

SyrtisBatch *syrtis_batch_new(const SyrtisBatchOptions *options, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  return create(options, &call.error);
}

void syrtis_batch_free(SyrtisBatch *batch) {
  if (!batch)
    return;
  for (size_t i = 0; i < batch->count; i++)
    episode_release(&batch->worlds[i]);
  map_supply_free(&batch->supply);
  free(batch->worlds);
  free(batch->seeds);
  free(batch->scratch);
  free(batch);
}

static bool reset(SyrtisBatch *batch, size_t index, const uint64_t *given, int run, Error *error) {
  if (index >= batch->count)
    return FAIL(error, "the batch has no world %zu", index);
  if (given && !index)
    map_supply_forget(&batch->supply);
  if (given)
    batch->seeds[index] = random_seeded(*given, 0);
  uint64_t seed = given ? *given : next_seed(batch, index);
  SyrtisWorld *world = &batch->worlds[index];
  bool is_first = !world->map;
  const SyrtisMap *map = map_supply_for_seed(&batch->supply, seed, error);
  if (!map || !episode_start(world, map, seed, run, error))
    return false;
  batch->started += is_first;
  return true;
}

bool syrtis_batch_reset(SyrtisBatch *batch, size_t index, const uint64_t *seed, int run,
                        SyrtisError *error) {
  BEGIN_CALL(error, false);
  return reset(batch, index, seed, run, &call.error);
}

static bool restart_world(SyrtisBatch *batch, size_t index, Error *error) {
  SyrtisWorld *world = &batch->worlds[index];
  uint64_t seed = next_seed(batch, index);
  const SyrtisMap *map = batch->reuses_maps
                             ? map_supply_any(&batch->supply, seed, world->map, error)
                             : map_supply_for_seed(&batch->supply, seed, error);
  return map && episode_start(world, map, seed, 0, error);
}

static bool check_started(const SyrtisBatch *batch, Error *error) {
  return batch->started == batch->count || FAIL(error, "every world needs a reset first");
}

static void report(SyrtisBatch *batch, size_t index, float *observations, SyrtisStatus *statuses) {
  size_t size = (size_t)batch->seats * (size_t)batch->supply.adapter->game.observation_size;
  const SyrtisWorld *world = &batch->worlds[index];
  if (world->map->prepared.scratch_size > batch->scratch_capacity)
    RESERVE(batch->scratch, batch->scratch_capacity, world->map->prepared.scratch_size);
  episode_observe(world, batch->scratch, observations + index * size);
  statuses[index] = world->status;
}

/* In three stages, since each needs the pointers that the one before it fetched. */
static void prefetch_after(const SyrtisBatch *batch, size_t index) {
  enum { HEAD = 4 * CACHE_LINE, MOST_STATE = 32 * CACHE_LINE };
  if (index + 3 >= batch->count)
    return;
  const SyrtisWorld *next = &batch->worlds[index + 1];
  prefetch(next[2].map, sizeof(SyrtisMap));
  const PreparedMap *prepared = &next[1].map->prepared;
  prefetch(next[1].memory, prepared->state_size < MOST_STATE ? prepared->state_size : MOST_STATE);
  prefetch(prepared->map, HEAD);
  prefetch(prepared->tables, HEAD);
  if (batch->supply.adapter->prefetch)
    batch->supply.adapter->prefetch(&next->map->prepared, next->memory);
}

static bool step(SyrtisBatch *batch, const double *actions, bool restart, float *observations,
                 SyrtisStatus *statuses, Error *error) {
  const Adapter *adapter = batch->supply.adapter;
  size_t seats = (size_t)batch->seats;
  if (!check_started(batch, error) ||
      !adapter_check_actions(adapter, actions, batch->count * seats, error))
    return false;
  batch->supply.steps += (int64_t)batch->count;
  for (size_t i = 0; i < batch->count; i++) {
    SyrtisWorld *world = &batch->worlds[i];
    prefetch_after(batch, i);
    if (!episode_is_over(world))
      episode_step(world, actions + i * seats * (size_t)adapter->game.action_size);
    else if (!restart)
      world->status.reward = 0;
    else if (!restart_world(batch, i, error))
      return false;
    report(batch, i, observations, statuses);
  }
  return true;
}

bool syrtis_batch_step(SyrtisBatch *batch, const double *actions, bool restart, float *observations,
                       SyrtisStatus *statuses, SyrtisError *error) {
  BEGIN_CALL(error, false);
  return step(batch, actions, restart, observations, statuses, &call.error);
}

bool syrtis_batch_restart(SyrtisBatch *batch, SyrtisError *error) {
  BEGIN_CALL(error, false);
  for (size_t i = 0; i < batch->count; i++)
    if (episode_is_over(&batch->worlds[i]) && !restart_world(batch, i, &call.error))
      return false;
  return true;
}

bool syrtis_batch_observe(SyrtisBatch *batch, float *observations, SyrtisStatus *statuses,
                          SyrtisError *error) {
  BEGIN_CALL(error, false);
  if (!check_started(batch, &call.error))
    return false;
  for (size_t i = 0; i < batch->count; i++)
    report(batch, i, observations, statuses);
  return true;
}

SyrtisWorld *syrtis_batch_world(SyrtisBatch *batch, size_t index) {
  return index < batch->count && batch->worlds[index].map ? &batch->worlds[index] : NULL;
}
