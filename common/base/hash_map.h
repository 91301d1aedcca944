/* A hash table from 64-bit keys to 64-bit values, for searches. {0} is an empty HashMap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct HashEntry {
  uint64_t key;
  uint64_t value; /* 0 in a free entry */
} HashEntry;

typedef struct HashMap {
  HashEntry *entries; /* release with free() */
  size_t count, capacity;
} HashMap;

void hash_map_grow(HashMap *table);
void hash_map_clear(HashMap *table);

/* Spreads a small number over all bits, to be combined with a key. */
static inline uint64_t hash_map_salt(uint64_t number) {
  return number * 0x9e3779b97f4a7c15U;
}

static inline size_t hash_map_home(const HashMap *table, uint64_t key) {
  return (hash_map_salt(key ^ key >> 31) >> 32) * table->capacity >> 32;
}

/* A large table is mostly outside the cache: this starts the wait for a key that is soon wanted.
 * GCC drops a call that only prefetches, unless it has been inlined first. */
__attribute__((always_inline)) static inline void hash_map_prefetch(const HashMap *table,
                                                                    uint64_t key) {
  if (table->entries)
    __builtin_prefetch(&table->entries[hash_map_home(table, key)], 1);
}

/* The key's entry, or the free one where it would go. The table has been grown. */
static inline HashEntry *hash_map_find(const HashMap *table, uint64_t key) {
  size_t mask = table->capacity - 1;
  size_t i = hash_map_home(table, key);
  while (table->entries[i].key != key && table->entries[i].value)
    i = (i + 1) & mask;
  return &table->entries[i];
}

static inline bool hash_map_has(const HashMap *table, uint64_t key) {
  return table->count && hash_map_find(table, key)->value;
}

/* The key's value, which is 0 at first. The caller must leave it other than 0. */
static inline uint64_t *hash_map_at(HashMap *table, uint64_t key) {
  if (2 * table->count >= table->capacity)
    hash_map_grow(table);
  HashEntry *entry = hash_map_find(table, key);
  entry->key = key;
  table->count += !entry->value;
  return &entry->value;
}
