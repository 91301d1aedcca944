#include "server/contest/pairings.h"

uint64_t pairing_count(size_t players, const Map *map) {
  return map->facts.seats == 1 ? players : players * (players - 1);
}

bool pairings_next(Pairings *pairings) {
  for (; pairings->map < pairings->map_count; pairings->map++, pairings->taken_on_map = 0) {
    const Map *map = pairings->maps[pairings->map];
    uint64_t count = pairing_count(pairings->players, map);
    if (pairings->taken_on_map == count * (uint64_t)pairings->seeds)
      continue;
    uint64_t index = pairings->taken_on_map % count;
    pairings->seed_index = pairings->taken_on_map++ / count;
    pairings->number++;
    pairings->seated[0] = index;
    if (map->facts.seats > 1) {
      size_t first = pairings->seated[0] = index / (pairings->players - 1);
      size_t second = index % (pairings->players - 1);
      pairings->seated[1] = second + (second >= first);
    }
    return true;
  }
  return false;
}
