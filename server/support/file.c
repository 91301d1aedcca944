#include "server/support/file.h"

#include "common/base/alloc.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static bool fail_on(const char *path, Error *error) {
  return FAIL(error, "%s: %s", path, strerror(errno));
}

bool file_read(const char *path, size_t limit, Text *contents, Error *error) {
  bool is_stdin = !strcmp(path, "-");
  FILE *file = is_stdin ? stdin : fopen(path, "rbe");
  if (!file)
    return fail_on(path, error);
  char block[1 << 16];
  size_t total = 0;
  for (size_t length; total <= limit && (length = fread(block, 1, sizeof block, file));) {
    text_add_span(contents, (Span){block, length});
    total += length;
  }
  bool ok = !ferror(file) || fail_on(path, error);
  if (!is_stdin)
    fclose(file);
  return ok && (total <= limit ||
                FAIL(error, "%s: is larger than the limit of %g MB", path, limit / 1048576.0));
}

bool file_decode_text(Text *contents, Error *error) {
  text_consume(contents, contents->length - span_skip_byte_order_marks(text_span(contents)).length);
  size_t valid = span_utf8_length(text_span(contents));
  if (valid == contents->length)
    return true;
  size_t line = 1;
  for (size_t i = 0; i < valid; i++)
    line += contents->data[i] == '\n';
  return FAIL(error, "line %zu: this is not UTF-8 text (byte 0x%02x); save the file as UTF-8", line,
              (unsigned char)contents->data[valid]);
}

bool file_read_text(const char *path, Text *contents, Error *error) {
  if (!file_read(path, TEXT_FILE_LIMIT, contents, error))
    return false;
  if (file_decode_text(contents, error))
    return true;
  error_prefix(error, "%s", path);
  return false;
}

static bool write_all(FILE *file, Span contents) {
  return (!contents.length || fwrite(contents.data, contents.length, 1, file)) && !fflush(file);
}

static bool write_file(const char *path, const char *mode, Span contents) {
  FILE *file = fopen(path, mode);
  if (!file)
    return false;
  bool written = write_all(file, contents);
  return !fclose(file) && written;
}

bool file_write(const char *path, Span contents, Error *error) {
  struct stat status;
  /* Renaming would replace a device or a link, such as /dev/stdout, instead of writing to it. */
  if (!lstat(path, &status) && !S_ISREG(status.st_mode))
    return write_file(path, "we", contents) || fail_on(path, error);
  char *draft = alloc_format("%s.%d.part", path, getpid());
  bool ok = (write_file(draft, "wxe", contents) && !rename(draft, path)) || fail_on(path, error);
  if (!ok)
    unlink(draft);
  free(draft);
  return ok;
}

bool file_is_folder(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool file_make_folder(const char *path, Error *error) {
  char *parent = alloc_string(path);
  for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(parent, 0777);
    *slash = '/';
  }
  free(parent);
  return !mkdir(path, 0777) || (errno == EEXIST && file_is_folder(path)) || fail_on(path, error);
}

bool file_print(Span contents, Error *error) {
  return write_all(stdout, contents) || fail_on("cannot write the output", error);
}

char *file_stem(const char *path) {
  const char *slash = strrchr(path, '/');
  char *name = alloc_string(slash ? slash + 1 : path);
  for (bool compressed = true; compressed;) {
    char *dot = strrchr(name, '.');
    compressed = dot && dot > name && !strcmp(dot, ".gz");
    if (dot && dot > name)
      *dot = '\0';
  }
  return name;
}

char *file_folder(const char *path) {
  char *copy = alloc_string(path);
  char *folder = alloc_string(dirname(copy));
  free(copy);
  return folder;
}

char *file_beside_program(const char *relative) {
  char program[PATH_MAX] = ".";
  size_t size = sizeof program;
  static const char anchor;
  struct link_map *holder = NULL;
  dladdr1(&anchor, &(Dl_info){0}, (void **)&holder, RTLD_DL_LINKMAP);
  if (!holder || !*holder->l_name || !realpath(holder->l_name, program))
    uv_exepath(program, &size);
  return alloc_format("%s/%s", dirname(program), relative);
}
