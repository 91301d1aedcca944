/* Absolute paths, and walks through folders. */
#pragma once

#include "common/base/error.h"
#include "common/base/strings.h"

#include <stddef.h>
#include <sys/stat.h>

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

/* A new private one under $TMPDIR; NULL, with errno, on failure. The caller frees it. */
char *path_make_temporary_folder(void);
