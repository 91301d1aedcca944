/* Absolute paths, lists of them, and walks through folders. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <sys/stat.h>

/* Owns its strings. {0} is empty. */
typedef struct Strings {
  char **items;
  size_t count, capacity;
} Strings;

/* Both give the list's own copy. strings_take() takes over `item`. */
const char *strings_add(Strings *list, const char *item);
const char *strings_take(Strings *list, char *item);
bool strings_have(const Strings *list, const char *item);
void strings_free(Strings *list);

void strings_sort(Strings *list);
/* In a sorted list, the index of the first string that is not before `item`. */
size_t strings_search(const Strings *list, const char *item);

/* Absolute, and free of links as far as it exists. The caller frees it. */
char *path_resolve(const char *path);

/* Whether `path` is `folder` or lies under it. Both are resolved. */
bool path_is_within(const char *path, const char *folder);

/* With its dot; "" if there is none. */
const char *path_extension(const char *path);

/* Whether `name` is one of the space-separated `names`. */
bool path_name_is_among(const char *name, const char *names);

bool path_is_program(const char *path);

/* The program that sh finds on PATH under this name, or NULL. The caller frees it. */
char *path_find_program(const char *name);

typedef enum WalkStep { WALK_ON, WALK_AROUND /* not into this folder */, WALK_STOP } WalkStep;
typedef WalkStep WalkVisitor(void *context, const char *path, const struct stat *status);

/* Visits all that is under `folder`, by name, a folder before its contents. Follows no link.
 * False if the visitor stopped it or, with errno, if something cannot be read. */
bool path_walk(const char *folder, WalkVisitor *visit, void *context);

/* The paths of what the folder itself holds, by name. */
bool path_list_folder(const char *folder, Strings *paths, Error *error);

/* A folder with all that it holds. Follows no link. */
void path_remove(const char *folder);
