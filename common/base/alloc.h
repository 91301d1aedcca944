/* Allocation that never returns NULL: running out of memory ends the process with a message,
 * unless the thread has an AllocGuard. */
#pragma once

#include <setjmp.h>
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

/* For the library, which may not end its host. Between the two calls, running out of memory jumps
 * to `escape`, which the caller sets with setjmp(). Whatever was half made is then lost. */
typedef struct AllocGuard {
  jmp_buf escape;
  struct AllocGuard *outer;
} AllocGuard;

void alloc_guard_begin(AllocGuard *guard);
void alloc_guard_end(const AllocGuard *guard);
