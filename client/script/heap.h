/* The objects' memory, the limit on it, and a mark-and-sweep collector.
 *
 * Memory is counted in nominal bytes, which are the same on every machine. The limit is on what
 * can be reached, and is checked each time that another eighth of it has been allocated. So whether
 * and when a script passes it does not depend on when else the collector runs. */
#pragma once

#include "client/script/value.h"

typedef struct Vm Vm;

/* Most objects fit one of these, which is far quicker to take and give back than malloc()'s. */
typedef union Cell {
  union Cell *next; /* while it is free */
  char bytes[32];
} Cell;

typedef struct Heap {
  Object **objects;
  size_t count, capacity;
  Cell *free_cells;
  Cell *blocks; /* of cells. The first cell of each leads to the block before */
  uint32_t serial;
  int64_t limit;
  int64_t allocated; /* in all */
  int64_t freed;     /* in all */
  /* Values of `allocated`. */
  int64_t next_check, next_collection, next_review;
  bool eager; /* for tests: collects at every chance */
  Object **unscanned;
  size_t unscanned_count, unscanned_capacity;
} Heap;

void heap_init(Heap *heap, int64_t limit);
void heap_free(Heap *heap);

/* Only the Object at its start is set. Like the next two, it charges instructions as well. */
void *heap_allocate(Vm *vm, Type type, size_t size);
/* For an array that an object owns. What is new in it is not set. */
void *heap_resize(Vm *vm, void *array, size_t old_size, size_t size);
/* Stops the VM if it could never hold that much. */
void heap_require(Vm *vm, double bytes);

static inline bool heap_wants_review(const Heap *heap) {
  return heap->allocated >= heap->next_review;
}

/* Collects garbage or checks the limit, if either is due. Only between words. */
void heap_review(Vm *vm);
