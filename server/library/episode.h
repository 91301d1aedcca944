/* SyrtisWorld: one episode on a shared map. */
#pragma once

#include "server/library/shared_map.h"

struct SyrtisWorld {
  SyrtisMap *map; /* held; NULL in a batch's world before its first reset */
  int seats;      /* that the caller plays */
  SyrtisStatus status;
  double value;
  char *memory; /* the state, and then the scratch */
  size_t capacity;
};

static inline bool episode_is_over(const SyrtisWorld *world) {
  return world->status.terminated || world->status.truncated;
}

bool episode_check_seats(const Adapter *adapter, int seats, Error *error);

/* Holds the map. Fails, with nothing changed, if that has no such run. */
bool episode_start(SyrtisWorld *world, const SyrtisMap *map, uint64_t seed, int run, Error *error);

/* The caller's actions, and then the simple driver's for any other seat. */
void episode_complete_actions(const SyrtisWorld *world, const double *given, double *all);

/* For checked actions, in an episode that goes on. */
void episode_step(SyrtisWorld *world, const double *actions);

/* `scratch` has the size that the prepared map asks for. */
void episode_observe(const SyrtisWorld *world, void *scratch, float *observations);

/* Frees what the world points to. */
void episode_release(SyrtisWorld *world);
