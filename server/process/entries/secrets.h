/* What entries must not see. All paths are resolved. */
#pragma once

#include "server/support/paths.h"

/* Sort both lists before asking anything. */
typedef struct Secrets {
  Strings files; /* that no entry sees: maps, the store, the contest file */
  Strings
      claims; /* files and folders that an entry sees only if its own program is or lies there */
} Secrets;

/* Adds the shipped maps, wherever they may be installed. */
void secrets_add_shipped(Secrets *secrets);
void secrets_sort(Secrets *secrets);
void secrets_free(Secrets *secrets);

/* `programs` are those of the entry that asks. */
bool secrets_cover(const Secrets *secrets, const char *path, const Strings *programs);

/* Adds those under `folder`, whether they exist yet or not. */
void secrets_under(const Secrets *secrets, const char *folder, const Strings *programs,
                   Strings *found);

/* Whether the file is a map, a store or a recording, of this contest or any other. */
bool secret_by_contents(const char *path);

/* Whether the folder is small, and no more than the entry's own: no secret is in it, and it is no
 * common place such as /tmp or the home folder. */
bool secrets_spare_folder(const Secrets *secrets, const char *folder, const Strings *programs);
