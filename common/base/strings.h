/* A list that owns its strings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* {0} is empty. */
typedef struct Strings {
  char **items;
  size_t count, capacity;
} Strings;

/* Both give the list's own copy. strings_take() takes over `item`. */
const char *strings_add(Strings *list, const char *item);
const char *strings_take(Strings *list, char *item);
/* Each of the words that spaces separate. */
void strings_add_words(Strings *list, const char *words);
bool strings_have(const Strings *list, const char *item);
void strings_free(Strings *list);

void strings_sort(Strings *list);
/* In a sorted list, the index of the first string that is not before `item`. */
size_t strings_search(const Strings *list, const char *item);
bool strings_have_sorted(const Strings *list, const char *item);
