/* Chooses the nodes that a beam keeps: good ones, and different ones. Start with {0}. */
#pragma once

#include "client/bots/rover/champion/lanes.h"
#include "common/base/alloc.h"
#include "common/base/random.h"

typedef struct NicheEntry {
  Lanes place; /* four coordinates, all in metres */
  float value; /* lower is better */
  float rank;
  int id;
} NicheEntry;

typedef struct Niches {
  NicheEntry *entries;
  size_t count, capacity; /* set `count` to 0 to use it again */
  int *slots, *leaders;
  size_t slot_capacity, leader_capacity;
} Niches;

static inline void niches_add(Niches *niches, int id, float value, Lanes place) {
  if (niches->count == niches->capacity)
    RESERVE(niches->entries, niches->capacity, niches->count + 1);
  niches->entries[niches->count++] = (NicheEntry){place, value, .id = id};
}

/* Moves at most `wanted` chosen entries to the front, and gives their number. */
int niches_select(Niches *niches, int wanted, Random *random);

void niches_free(Niches *niches);
