/* A contest file: a command's long options as the keys of one JSON object, with "bots" and "maps".
 */
#pragma once

#include "common/base/options.h"
#include "server/support/paths.h"

typedef struct ContestFile {
  StringList maps;
  StringList specs;           /* "bots" as a list, each as --bot takes it */
  StringList names, commands; /* "bots" as an object */
  Strings strings;            /* all of the above, and those that went into the settings */
} ContestFile;

/* Sets each option that the command line left alone. Adds to lists. Errors start with the
 * path. Call contest_file_free() either way, once the settings are done with. */
bool contest_file_read(ContestFile *file, const char *path, const Command *command, void *settings,
                       Error *error);

/* Tells a contest file from a map. */
bool contest_file_is_at(const char *path);

void contest_file_free(ContestFile *file);
