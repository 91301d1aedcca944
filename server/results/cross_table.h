/* Who beat whom, among the leading entries. Where a contest has two-seat maps, their trials are its
 * games. Otherwise each map and seed that two entries both played is one. */
#pragma once

#include "server/results/standings.h"

enum { CROSS_TABLE_LIMIT = 64 };

typedef struct CrossTable {
  size_t count;    /* of the standings' first entries */
  Record *records; /* row by row; the caller frees them */
} CrossTable;

bool cross_table_read(CrossTable *table, Store *store, const Standings *standings, Error *error);

/* Both are places in the standings, from 0. */
static inline Record *cross_table_at(const CrossTable *table, size_t own, size_t other) {
  return &table->records[own * table->count + other];
}
