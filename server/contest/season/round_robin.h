/* The rounds of a final between two seats, by the circle method: in a round each player meets one
 * other, or has a bye, and in a cycle of rounds each meets all others. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline int64_t round_robin_cycle(size_t players) {
  return (int64_t)(players % 2 ? players : players - 1);
}

/* At least `wanted`, and whole cycles unless not even one fits in twice that. Never just one round,
 * in which a bye would be all that a player has. */
static inline int64_t round_robin_rounds(size_t players, int64_t wanted) {
  wanted = wanted > 1 ? wanted : 2;
  int64_t cycle = players > 1 ? round_robin_cycle(players) : 0;
  return !cycle ? 0 : cycle > 2 * wanted ? wanted : (wanted + cycle - 1) / cycle * cycle;
}

/* The player itself, for a bye. */
static inline size_t round_robin_opponent(size_t players, int64_t round, size_t player) {
  size_t cycle = (size_t)round_robin_cycle(players);
  size_t pivot = (size_t)round % cycle;
  if (player == cycle)
    return pivot;
  if (player == pivot)
    return cycle < players ? cycle : player;
  return (2 * pivot + cycle - player) % cycle;
}
