#include "tests/support/paths.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <ftw.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* Still pointed to at exit, so that leak checks pass over it. */
static void **kept;
static size_t kept_count, kept_capacity;

static char scratch_folder[] = "/tmp/syrtis-test-XXXXXX";
static pid_t scratch_owner;

bool shared_is_present(const char *who) {
  bool present = file_is_folder(SHARED);
  if (!present)
    fprintf(stderr, "skipped %s: %s is absent\n", who, SHARED);
  return present;
}

void give_up(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

void *keep(void *memory) {
  RESERVE(kept, kept_capacity, kept_count + 1);
  return kept[kept_count++] = memory;
}

const char *formatted_list(const char *format, va_list arguments) {
  char *string = NULL;
  if (vasprintf(&string, format, arguments) < 0)
    give_up("out of memory");
  return keep(string);
}

const char *formatted(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *string = formatted_list(format, arguments);
  va_end(arguments);
  return string;
}

const char *repeated(const char *piece, size_t count) {
  Text text = {0};
  while (count--)
    text_add(&text, piece);
  return text.data ? keep(text.data) : "";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static void remove_scratch(void) {
  if (scratch_owner == getpid())
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
  if (!scratch_owner) {
    if (!mkdtemp(scratch_folder))
      give_up("cannot make a scratch folder");
    scratch_owner = getpid();
    atexit(remove_scratch);
  }
  return formatted("%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *contents) {
  const char *path = scratch_path(name);
  Error error;
  if (!file_make_folder(keep(file_folder(path)), &error) ||
      !file_write(path, span_of(contents), &error))
    give_up("%s", error.message);
  return path;
}

const char *contents_of(const char *path) {
  Text contents = {0};
  Error error;
  if (!file_read(path, (size_t)1 << 30, &contents, &error))
    give_up("%s", error.message);
  return contents.data ? keep(contents.data) : "";
}

const char *const *paths_matching(const char *pattern) {
  glob_t found = {0};
  glob(pattern, GLOB_BRACE, NULL, &found);
  const char **paths = keep(NEW(const char *, found.gl_pathc + 1));
  for (size_t i = 0; i < found.gl_pathc; i++)
    paths[i] = formatted("%s", found.gl_pathv[i]);
  globfree(&found);
  return paths;
}

static double seconds_of(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double seconds_now(void) {
  return seconds_of(CLOCK_MONOTONIC);
}

double cpu_seconds_now(void) {
  return seconds_of(CLOCK_THREAD_CPUTIME_ID);
}
