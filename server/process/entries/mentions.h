/* The neighbours that a script or a program names: its modules, libraries and data. */
#pragma once

#include <stdbool.h>

/* By its extension, or because it can be run. */
bool mentions_is_code(const char *path);

/* `path` is resolved. It exists, under the folder of the file that names it, and no part of it
 * from there on starts with a dot. It may come more than once. */
typedef void MentionCallback(void *context, const char *path);

/* `file` is resolved. */
void mentions_find(const char *file, MentionCallback *callback, void *context);
