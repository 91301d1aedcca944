/* Confinement with bubblewrap: no network, no other process, and only the files that are mounted.
 */
#pragma once

#include "common/base/options.h"
#include "server/process/entries/mounts.h"
#include "server/process/entries/secrets.h"

/* Where an entry that is no command sees its folder. */
#define ENTRY_MOUNT "/entry"

/* What all entries of a contest have in common. */
typedef struct Sandbox {
  Mounts visible;          /* the system, the toolchains on PATH, and what the organiser shares */
  long long scratch_bytes; /* the size of each folder that an entry may write in; 0 for any */
} Sandbox;

/* Fails if one of `shared` is missing. Call sandbox_free() either way. */
bool sandbox_init(Sandbox *sandbox, const StringList *shared, int64_t scratch_mb, Error *error);
void sandbox_free(Sandbox *sandbox);

/* Tries it out, with `folder` as an entry's. The error says how to mend it, or do without. */
bool sandbox_check(const Sandbox *sandbox, const char *folder, bool is_required, Error *error);

/* A command line, from "bwrap" on, to which the program is still to be added. That starts in
 * `folder`, as process 1, and sees the common mounts without the secrets, and `own`. */
void sandbox_add_command(const Sandbox *sandbox, const Mounts *own, const Secrets *secrets,
                         const char *folder, Strings *command);
