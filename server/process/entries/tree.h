/* An entry's files as a whole: copying, fingerprinting and measuring them. They are a stranger's
 * work, so no link among them is followed. */
#pragma once

#include "server/process/entries/problem.h"
#include "server/support/fingerprint.h"

#include <stdint.h>

/* Of one entry, as it is given, unpacked and installed. */
enum { ENTRY_SIZE_LIMIT_MB = 1024, ENTRY_FILE_LIMIT = 100000 };

typedef struct TreeSize {
  int64_t bytes, files;
} TreeSize;

/* Counts one more file or folder. False once that is past a limit. */
bool tree_size_add(TreeSize *size, int64_t bytes);
/* Refuses with "WHAT past the limit of ...". Gives false. */
bool tree_refuse_size(Problem *problem, const char *what);

/* Also true if it cannot be measured. */
bool tree_is_too_large(const char *folder);

typedef struct TreeCopy {
  const char *source; /* a folder or a file */
  const char *target; /* which is not there yet; NULL to copy nothing */
  Digest *digest;     /* of the copy if there is one, or else of the source; may be NULL */
  bool (*leaves_out)(const void *context, const char *path); /* may be NULL */
  const void *context;
} TreeCopy;

/* Copies files with their dates, folders and links, all for the owner to read and write. */
bool tree_copy(const TreeCopy *copy, Problem *problem);
