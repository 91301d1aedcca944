/* Where `--record PATH` puts each trial, so that nothing already there is lost. */
#pragma once

#include "server/referee/result.h"

typedef struct Destination {
  const char *path; /* borrowed */
  bool folder;
  unsigned long last_number; /* in the names of the folder's files */
} Destination;

/* `path` is a folder if there are `several` trials, if it is one, or if it ends with "/". Fails
 * now, before any trial is played, if it can be seen not to work. */
bool destination_open(Destination *destination, const char *path, bool several, Error *error);

/* A path that is safe to write, which the caller frees. In a folder it is a new, numbered file.
 * An earlier recording in a single file's place is renamed first, with a note on stderr. */
char *destination_next(Destination *destination, const TrialSetup *setup, Error *error);
