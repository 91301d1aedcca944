/* A hash table for millions of search states that never pauses for long. Doubling one table of that
 * size would take several frames, so it is kept in parts. They get unequal shares of the keys, and
 * so double at different times. {0} is an empty StateTable. */
#pragma once

#include "common/base/hash_map.h"

#include <stdlib.h>

enum { STATE_TABLE_PARTS = 32 };

typedef struct StateTable {
  HashMap parts[STATE_TABLE_PARTS];
} StateTable;

/* For u from 0 to 1, the slope of u (4 - u) / 3 halves, so the last part gets twice the first's
 * share. The multiplier is not the parts' own, or each would use only some of its entries. */
static inline HashMap *state_table_part(StateTable *table, uint64_t key) {
  uint64_t u = key * 0xd6e8feb86659fd93U >> 48;
  return &table->parts[u * ((4U << 16) - u) / 3 * STATE_TABLE_PARTS >> 32];
}

/* As hash_map_at(). */
static inline uint64_t *state_table_at(StateTable *table, uint64_t key) {
  return hash_map_at(state_table_part(table, key), key);
}

static inline void state_table_free(StateTable *table) {
  for (int i = 0; i < STATE_TABLE_PARTS; i++)
    free(table->parts[i].entries);
  *table = (StateTable){0};
}
