/* Chooses the nodes that the beam search keeps: the best, and those that differ most from better
 * ones, because a slow or wide approach looks bad until the bend comes. Start with {0}. */
#pragma once

#include "client/bots/lanes.h"
#include "common/base/alloc.h"
#include "common/base/random.h"

typedef struct SelectionEntry {
  Lanes place; /* four coordinates, all in metres */
  float value; /* lower is better */
  float rank;
  int id;
} SelectionEntry;

typedef struct Selection {
  SelectionEntry *entries;
  size_t count, capacity; /* set `count` to 0 to use it again */
  int *slots, *leaders;
  size_t slot_capacity, leader_capacity;
} Selection;

static inline void selection_add(Selection *selection, int id, float value, Lanes place) {
  if (selection->count == selection->capacity)
    RESERVE(selection->entries, selection->capacity, selection->count + 1);
  selection->entries[selection->count++] = (SelectionEntry){place, value, .id = id};
}

/* Moves at most `wanted` chosen entries to the front, and gives their number. */
int selection_choose(Selection *selection, int wanted, Random *random);

void selection_free(Selection *selection);
