#include "common/base/strings.h"

#include "common/base/alloc.h"
#include "common/base/span.h"

#include <string.h>

const char *strings_take(Strings *list, char *item) {
  RESERVE(list->items, list->capacity, list->count + 1);
  return list->items[list->count++] = item;
}

const char *strings_add(Strings *list, const char *item) {
  return strings_take(list, alloc_string(item));
}

bool strings_have(const Strings *list, const char *item) {
  for (size_t i = 0; i < list->count; i++)
    if (!strcmp(list->items[i], item))
      return true;
  return false;
}

void strings_free(Strings *list) {
  for (size_t i = 0; i < list->count; i++)
    free(list->items[i]);
  free((void *)list->items);
  *list = (Strings){0};
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(Strings *list) {
  if (list->count)
    qsort((void *)list->items, list->count, sizeof(char *), by_text);
}

size_t strings_search(const Strings *list, const char *item) {
  size_t low = 0;
  for (size_t high = list->count; low < high;) {
    size_t middle = (low + high) / 2;
    if (strcmp(list->items[middle], item) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool strings_have_sorted(const Strings *list, const char *item) {
  size_t place = strings_search(list, item);
  return place < list->count && !strcmp(list->items[place], item);
}

void strings_add_words(Strings *list, const char *words) {
  Span rest = span_of(words);
  for (Span word; (word = span_word(&rest)).length;)
    strings_take(list, alloc_format("%.*s", (int)word.length, word.data));
}
