/* Who plays whom, and in what order: map by map and seed by seed, each player alone on a one-seat
 * map, and each pair both ways round on a two-seat one. */
#pragma once

#include "server/games/map.h"

uint64_t pairing_count(size_t players, const Map *map);

/* Set the first four members, and zero the rest. */
typedef struct Pairings {
  Map *const *maps;
  size_t map_count, players;
  int64_t seeds;
  /* The trial that pairings_next() came to. */
  uint64_t number; /* from 1 */
  size_t map;
  uint64_t seed_index;
  size_t seated[SEAT_LIMIT];
  uint64_t taken_on_map;
} Pairings;

/* False once there are no more. */
bool pairings_next(Pairings *pairings);
