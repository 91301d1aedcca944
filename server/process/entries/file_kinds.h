/* What a file in an entry is, by its name. */
#pragma once

#include "common/base/text.h"

#include <sys/stat.h>

/* The archive "a.zip" is unpacked into a folder beside it: "a.zip" OPENED_SUFFIX. */
#define OPENED_SUFFIX ".opened~"
/* The program "a.c" is compiled to "a.c" COMPILED_SUFFIX. */
#define COMPILED_SUFFIX ".out"

/* A language in which one file is a whole entry. */
typedef struct Language {
  const char *extension;
  const char *tool;      /* the interpreter or compiler */
  const char *arguments; /* before the file; a compiler's name the file "$1" and its output "$2" */
  bool compiles;
  bool is_ours; /* the tool lies beside syrtis, and need not be on PATH */
} Language;

/* NULL if there is none. */
const Language *language_of(const char *path);
/* Appends the tool and its arguments, for sh. */
void language_add_command(const Language *language, Text *out);

/* 0 unless the name is that of an archive. */
size_t archive_suffix_length(const char *path);

/* What tools leave beside people's work: hidden files, __MACOSX, node_modules, a virtual
 * environment. No bot is looked for there. */
bool is_clutter(const char *path, const struct stat *status);
