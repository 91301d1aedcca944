#include "server/process/entries/mentions.h"

#include "common/base/alloc.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

enum { READ_LIMIT = 8 << 20, SHORTEST_FILE_NAME = 4 };

#define CODE_EXTENSIONS                                                                            \
  ".py .js .mjs .cjs .ts .wasm .rb .pl .pm .lua .php .sh .tcl .awk .R .jl .rkt .scm .lisp .hs "    \
  ".ml .exs .beam .java .class .jar .dll .exe .so"

typedef struct Scan {
  char *folder;
  const char *extension;
  MentionCallback *callback;
  void *context;
} Scan;

bool mentions_is_code(const char *path) {
  return path_name_is_among(path_extension(path), CODE_EXTENSIONS) ||
         strstr(basename(path), ".so.") || !strcmp(basename(path), "package.json") ||
         path_is_program(path);
}

/* A folder is a package if it holds code in the same language. */
static bool is_package(const Scan *scan, const char *folder) {
  Strings children = {0};
  path_list_folder(folder, &children, &(Error){0});
  bool found = !strcmp(basename(folder), "node_modules");
  for (size_t i = 0; i < children.count && *scan->extension; i++)
    found |= !strcmp(path_extension(children.items[i]), scan->extension);
  strings_free(&children);
  return found;
}

static void try_name(const Scan *scan, Span name, const char *extension) {
  char path[PATH_MAX];
  char real[PATH_MAX];
  struct stat status;
  int length = snprintf(path, sizeof path, "%s/%.*s%s", scan->folder, (int)name.length, name.data,
                        extension);
  if (!name.length || length >= PATH_MAX || stat(path, &status) || !realpath(path, real) ||
      !path_is_within(real, scan->folder) || !strcmp(real, scan->folder) ||
      strstr(real + strlen(scan->folder) - !scan->folder[1], "/."))
    return;
  if (S_ISREG(status.st_mode) || (S_ISDIR(status.st_mode) && is_package(scan, real)))
    scan->callback(scan->context, real);
}

/* "./lib/util", "$HERE/util.sh", "/abs/util.py", "util.module" and "util" may all be meant. */
static void try_word(const Scan *scan, Span word) {
  Span rest = word;
  Span piece;
  do {
    try_name(scan, rest, "");
    if (*scan->extension)
      try_name(scan, rest, scan->extension);
  } while (span_cut(&rest, '/', &piece));
  if (*scan->extension && span_cut(&rest, '.', &piece)) {
    try_name(scan, piece, "");
    try_name(scan, piece, scan->extension);
  }
}

static bool is_name_character(char c) {
  return isalnum((unsigned char)c) || (c && strchr("_.+-/$", c));
}

void mentions_find(const char *file, MentionCallback *callback, void *context) {
  Scan scan = {file_folder(file), path_extension(file), callback, context};
  Text contents = {0};
  file_read(file, READ_LIMIT, &contents, &(Error){0});
  const char *text = text_string(&contents);
  /* In machine code, most runs of letters are chance. */
  bool is_binary = !strncmp(text, "\177ELF", 4);
  for (size_t start = 0, end = 0; start < contents.length; start = end + 1) {
    for (end = start; is_name_character(text[end]);)
      end++;
    Span word = {text + start, end - start};
    if (word.length && word.length <= NAME_MAX &&
        (!is_binary || (word.length >= SHORTEST_FILE_NAME && memchr(word.data, '.', word.length))))
      try_word(&scan, word);
  }
  if (path_name_is_among(scan.extension, ".js .mjs .cjs .ts")) {
    try_name(&scan, span_of("package.json"), "");
    try_name(&scan, span_of("node_modules"), "");
  }
  text_free(&contents);
  free(scan.folder);
}
