/* A priority queue of indices, least key first, for searches. {0} is an empty Heap. */
#pragma once

#include "common/base/alloc.h"

#include <stdint.h>

typedef struct HeapEntry {
  double key;
  uint32_t index;
} HeapEntry;

typedef struct Heap {
  HeapEntry *entries; /* release with free(); set `count` to 0 to use it again */
  size_t count, capacity;
} Heap;

static inline void heap_push(Heap *heap, double key, uint32_t index) {
  if (!heap->entries || heap->count == heap->capacity)
    RESERVE(heap->entries, heap->capacity, heap->count + 1);
  size_t hole = heap->count++;
  for (; hole && key < heap->entries[(hole - 1) / 2].key; hole = (hole - 1) / 2)
    heap->entries[hole] = heap->entries[(hole - 1) / 2];
  heap->entries[hole] = (HeapEntry){key, index};
}

/* The heap must not be empty. */
static inline HeapEntry heap_pop(Heap *heap) {
  HeapEntry *entries = heap->entries;
  HeapEntry least = entries[0];
  HeapEntry last = entries[--heap->count];
  size_t hole = 0;
  for (size_t child = 1; child < heap->count; hole = child, child = 2 * child + 1) {
    child += child + 1 < heap->count && entries[child + 1].key < entries[child].key;
    if (last.key <= entries[child].key)
      break;
    entries[hole] = entries[child];
  }
  entries[hole] = last;
  return least;
}
