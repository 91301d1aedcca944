#include "server/library/episode.h"

#include "server/library/call.h"

#include <stdalign.h>

static size_t scratch_offset(const PreparedMap *prepared) {
  return (prepared->state_size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
}

static void take_map(SyrtisWorld *world, const SyrtisMap *map) {
  if (world->map == map)
    return;
  RESERVE(world->memory, world->capacity,
          scratch_offset(&map->prepared) + map->prepared.scratch_size);
  syrtis_map_free(world->map);
  world->map = shared_map_hold(map);
}

bool episode_check_seats(const Adapter *adapter, int seats, Error *error) {
  return (seats >= 1 && seats <= adapter->game.seats) ||
         FAIL(error, "cannot play %d seats: the %s has %d", seats, adapter->game.name,
              adapter->game.seats);
}

bool episode_start(SyrtisWorld *world, const SyrtisMap *map, uint64_t seed, int run, Error *error) {
  int runs = syrtis_map_runs(map);
  if (run < 0 || run > runs)
    return FAIL(error, "%s has no run %d: its last is run %d", map->name, run, runs);
  take_map(world, map);
  world->status = (SyrtisStatus){.seed = seed, .run = run ? run : 1 + (int)(seed % (uint64_t)runs)};
  map->adapter->reset(&map->prepared, world->memory, seed, world->status.run - 1);
  world->value = map->adapter->value(&map->prepared, world->memory);
  return true;
}

void episode_complete_actions(const SyrtisWorld *world, const double *given, double *all) {
  const Adapter *adapter = world->map->adapter;
  int size = adapter->game.action_size;
  memcpy(all, given, sizeof *all * (size_t)(world->seats * size));
  for (int seat = world->seats; seat < adapter->game.seats; seat++)
    adapter->drive(&world->map->prepared, world->memory, seat, all + seat * size);
}

void episode_step(SyrtisWorld *world, const double *actions) {
  const Adapter *adapter = world->map->adapter;
  const PreparedMap *prepared = &world->map->prepared;
  double all[SYRTIS_SEAT_LIMIT * SYRTIS_ACTION_LIMIT];
  if (world->seats < adapter->game.seats) {
    episode_complete_actions(world, actions, all);
    actions = all;
  }
  if (!adapter->step(prepared, world->memory, actions, &world->status))
    world->status.terminated = !world->status.truncated;
  double value = adapter->value(prepared, world->memory);
  world->status.reward = value - world->value;
  world->value = value;
}

void episode_release(SyrtisWorld *world) {
  syrtis_map_free(world->map);
  free(world->memory);
}

SyrtisWorld *syrtis_world_new(const SyrtisMap *map, int seats, SyrtisError *error) {
  BEGIN_CALL(error, NULL);
  if (!episode_check_seats(map->adapter, seats, &call.error))
    return NULL;
  SyrtisWorld *world = NEW(SyrtisWorld, 1);
  world->seats = seats;
  episode_start(world, map, 0, 0, &call.error);
  return world;
}

void syrtis_world_free(SyrtisWorld *world) {
  if (world)
    episode_release(world);
  free(world);
}

bool syrtis_world_reset(SyrtisWorld *world, uint64_t seed, int run, SyrtisError *error) {
  BEGIN_CALL(error, false);
  return episode_start(world, world->map, seed, run, &call.error);
}

bool syrtis_world_step(SyrtisWorld *world, const double *actions, SyrtisError *error) {
  BEGIN_CALL(error, false);
  if (episode_is_over(world))
    return FAIL(&call.error, "the episode is over: reset before the next step");
  if (!adapter_check_actions(world->map->adapter, actions, (size_t)world->seats, &call.error))
    return false;
  episode_step(world, actions);
  return true;
}

void episode_observe(const SyrtisWorld *world, void *scratch, float *observations) {
  const Adapter *adapter = world->map->adapter;
  const PreparedMap *prepared = &world->map->prepared;
  for (int seat = 0; seat < world->seats; seat++)
    adapter->observe(prepared, world->memory, seat, scratch,
                     observations + seat * adapter->game.observation_size);
}

void syrtis_world_observe(SyrtisWorld *world, float *observations) {
  episode_observe(world, world->memory + scratch_offset(&world->map->prepared), observations);
}

const SyrtisStatus *syrtis_world_status(const SyrtisWorld *world) {
  return &world->status;
}

const SyrtisMap *syrtis_world_map(const SyrtisWorld *world) {
  return world->map;
}

static bool take_map_of(SyrtisWorld *to, const SyrtisWorld *from, SyrtisError *error) {
  BEGIN_CALL(error, false);
  if (to->map->adapter != from->map->adapter || to->seats != from->seats)
    return FAIL(&call.error, "a world can only be copied to one of the same game and seats");
  take_map(to, from->map);
  return true;
}

bool syrtis_world_copy(SyrtisWorld *to, const SyrtisWorld *from, SyrtisError *error) {
  if ((to->map != from->map || to->seats != from->seats) && !take_map_of(to, from, error))
    return false;
  to->status = from->status;
  to->value = from->value;
  memmove(to->memory, from->memory, from->map->prepared.state_size);
  return true;
}
