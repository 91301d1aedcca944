/* Allocation that never returns NULL: running out of memory ends the process with a message. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `count` items. Release all of these with free(). */
#define NEW(type, count) ((type *)alloc_zeroed((count), sizeof(type)))

/* Makes `array`, which has room for `capacity` (a size_t) items, hold at least `needed`. */
#define RESERVE(array, capacity, needed)                                                           \
  ((array) = alloc_reserve((array), &(capacity), (needed), sizeof *(array)))

__attribute__((returns_nonnull)) void *alloc_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *alloc_reserve(void *array, size_t *capacity, size_t needed,
                                                     size_t size);
__attribute__((returns_nonnull)) char *alloc_string(const char *string);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *alloc_format(const char *format, ...);
