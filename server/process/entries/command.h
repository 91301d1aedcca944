/* The files of an entry that is a shell command. Only its words are read, and nothing is run. */
#pragma once

#include "common/base/text.h"
#include "server/process/entries/mounts.h"
#include "server/process/entries/secrets.h"

typedef struct CommandFiles {
  Strings tools; /* interpreters and the system's programs, as it spells them */
  Strings named; /* its other files and folders, likewise */
  char *program; /* the first such file, or else folder, resolved; NULL if there is none */
} CommandFiles;

void command_files_find(CommandFiles *files, const char *command);
void command_files_free(CommandFiles *files);

/* The program's folder, unless it is a home or temporary folder or holds one of the secrets; then
 * NULL. It reads no folder. The caller frees it. */
char *command_folder(const CommandFiles *files, const Secrets *secrets);

/* Adds the resolved files and folders that the entry gets, and to `note` what it does not. */
void command_list_own(const CommandFiles *files, const Secrets *secrets, Strings *own, Text *note);

/* Adds its interpreters, and the links by which it names its files. */
void command_add_mounts(const CommandFiles *files, Mounts *visible);

/* The command with its first word changed, if that is a script which does not start as it is. The
 * caller frees it. */
char *command_with_interpreter(const char *command);
