#include "common/base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local AllocGuard *innermost_guard;

void alloc_guard_begin(AllocGuard *guard) {
  guard->outer = innermost_guard;
  innermost_guard = guard;
}

void alloc_guard_end(const AllocGuard *guard) {
  innermost_guard = guard->outer;
}

static void *checked(void *memory) {
  if (!memory && innermost_guard)
    longjmp(innermost_guard->escape, 1);
  if (!memory) {
    fputs("syrtis: out of memory\n", stderr);
    _Exit(1);
  }
  return memory;
}

void *alloc_zeroed(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size));
}

void *alloc_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
  if (array && needed <= *capacity)
    return array;
  size_t doubled = *capacity < 4 ? 8 : 2 * *capacity;
  size_t room = needed > doubled ? needed : doubled;
  array = checked(reallocarray(array, room, size));
  *capacity = room;
  return array;
}

char *alloc_string(const char *string) {
  return checked(strdup(string));
}

char *alloc_format(const char *format, ...) {
  char *string = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : string);
}
