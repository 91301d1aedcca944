/* Seeded random numbers (SplitMix64), the same on every machine. Not for secrets. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Random {
  uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
  uint64_t z = random->state += 0x9e3779b97f4a7c15U;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31);
}

/* Different streams of one seed are independent: use one for each run or purpose. */
static inline Random random_seeded(uint64_t seed, uint64_t stream) {
  Random random = {seed};
  random.state = random_next(&random) + stream;
  return (Random){random_next(&random)};
}

/* In [low, high). */
static inline double random_uniform(Random *random, double low, double high) {
  return low + (high - low) * ((double)(int64_t)(random_next(random) >> 11) * 0x1p-53);
}

/* From `low` to `high`, both included. */
static inline int random_between(Random *random, int low, int high) {
  uint64_t choices = (uint64_t)((int64_t)high - low) + 1;
  return (int)(low + (int64_t)((random_next(random) >> 32) * choices >> 32));
}

/* Mean 0, standard deviation 1. */
double random_normal(Random *random);

void random_shuffle(Random *random, void *items, size_t count, size_t size);
