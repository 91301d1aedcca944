/* The folder of an entry that was copied or unpacked. Whatever is in it is the entry's work, so no
 * link in it is followed. */
#pragma once

#include "server/process/entries/entry_list.h"

/* Where the sandbox shows it. */
#define ENTRY_MOUNT "/entry"

/* Each mount slows each start, so with more than this at its top the folder is one, read-only. */
enum { WRITABLE_TOP_LIMIT = 256 };

/* Copies a folder entry's files. */
bool layout_copy(const Entry *entry, const char *folder, Error *error);

/* The folder itself, or the one in it that holds the entry, as icfp08/ does. The caller frees it.
 */
char *layout_root(const char *folder);

/* Whether it, or a folder in it, has a run or an install script. */
bool layout_has_entry(const char *folder);

/* "bin/NAME" or "./NAME", whichever is there first; else NULL. The caller frees it. */
char *layout_script(const char *root, const char *name);

/* Whether it is past ENTRY_SIZE_LIMIT_MB or ENTRY_FILE_LIMIT. */
bool layout_is_too_large(const char *folder);

/* For trials: the entry cannot change its files, but may make new ones beside them, and in
 * the empty folders at its top. */
void layout_add_view(const char *root, Mounts *visible);
