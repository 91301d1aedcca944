/* Wins, draws and losses, summed for each pair of players. Players are small numbers. */
#pragma once

#include "common/base/hash_map.h"

/* From the side of `first`, which is the lower number. */
typedef struct Meeting {
  uint32_t first, second;
  float wins, draws, losses;
} Meeting;

/* {0} is empty. */
typedef struct Tally {
  Meeting *meetings;
  size_t count, capacity;
  HashMap places;
} Tally;

typedef struct PlayerScore {
  int64_t player;
  double score; /* lower is better */
} PlayerScore;

/* One game, which counts as `weight` games. */
void tally_add(Tally *tally, PlayerScore one, PlayerScore other, double weight);

/* Players that each played the same map and seed alone. All pairs are compared, with the weight at
 * which that tells as much as their order does. */
void tally_add_heat(Tally *tally, const PlayerScore *scores, size_t count);

/* From the side of `one`. */
Meeting tally_record(const Tally *tally, int64_t one, int64_t other);

void tally_free(Tally *tally);
