/* What entries must not see: the contest's own files, and each other's. All paths are resolved. */
#pragma once

#include "server/support/paths.h"

typedef struct Secrets {
  Strings paths; /* of files and folders, sorted */
} Secrets;

/* Resolves `path`, which need not exist yet. */
void secrets_add(Secrets *secrets, const char *path);
/* A store with the files that SQLite keeps beside it. */
void secrets_add_store(Secrets *secrets, const char *path);
/* The shipped maps, wherever they may be installed. */
void secrets_add_shipped(Secrets *secrets);
void secrets_free(Secrets *secrets);

/* In these two, `own` is the program or folder of the entry that asks, or NULL. What is or holds
 * that is no secret from it. */
bool secrets_cover(const Secrets *secrets, const char *path, const char *own);
/* Adds those under `folder`. */
void secrets_under(const Secrets *secrets, const char *folder, const char *own, Strings *found);

/* Whether the file is a map, a store or a recording, of this contest or any other. */
bool secret_by_contents(const char *path);
