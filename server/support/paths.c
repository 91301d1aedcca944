#include "server/support/paths.h"

#include "common/base/alloc.h"
#include "common/base/span.h"
#include "server/support/file.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <unistd.h>

char *path_resolve(const char *path) {
  char *real = realpath(path, NULL);
  if (real)
    return real;
  char *folder = file_folder(path);
  char *real_folder = strcmp(folder, path) ? path_resolve(folder) : alloc_string(folder);
  const char *name = strcmp(folder, ".") ? path + strlen(folder) : path;
  name += strspn(name + !strncmp(name, "./", 2), "/") + !strncmp(name, "./", 2);
  real = alloc_format("%s/%.*s", strcmp(real_folder, "/") ? real_folder : "",
                      (int)strcspn(name, "/"), name);
  free(real_folder);
  free(folder);
  return real;
}

bool path_is_within(const char *path, const char *folder) {
  size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
  return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}

const char *path_extension(const char *path) {
  const char *dot = strrchr(basename(path), '.');
  return dot ? dot : "";
}

bool path_name_is_among(const char *name, const char *names) {
  Span rest = span_of(names);
  for (Span each; (each = span_word(&rest)).length;)
    if (span_is(each, name))
      return true;
  return false;
}

bool path_is_program(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *path_find_program(const char *name) {
  char *copy = alloc_string(getenv("PATH") && !strchr(name, '/') ? getenv("PATH") : "");
  char *rest = copy;
  char *path = NULL;
  for (const char *folder; !path && (folder = strsep(&rest, ":"));) {
    path = alloc_format("%s/%s", folder, name);
    if (!*folder || !path_is_program(path)) {
      free(path);
      path = NULL;
    }
  }
  free(copy);
  return path;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static FTS *open_walk(const char *folder, int options) {
  return fts_open((char *const[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | options,
                  by_name);
}

bool path_walk(const char *folder, WalkVisitor *visit, void *context) {
  FTS *walk = open_walk(folder, FTS_COMFOLLOW);
  bool ok = walk != NULL;
  for (FTSENT *each; ok && (each = fts_read(walk));) {
    if (each->fts_info == FTS_DNR || each->fts_info == FTS_ERR || each->fts_info == FTS_NS) {
      errno = each->fts_errno;
      ok = false;
    } else if (each->fts_level && each->fts_info != FTS_DP) {
      WalkStep step = visit(context, each->fts_path, each->fts_statp);
      if (step == WALK_AROUND)
        fts_set(walk, each, FTS_SKIP);
      ok = step != WALK_STOP;
    }
  }
  if (walk)
    fts_close(walk);
  return ok;
}

static WalkStep add_child(void *paths, const char *path, const struct stat *status) {
  (void)status;
  strings_add(paths, path);
  return WALK_AROUND;
}

bool path_list_folder(const char *folder, Strings *paths, Error *error) {
  return path_walk(folder, add_child, paths) || FAIL(error, "%s: %s", folder, strerror(errno));
}

void path_remove(const char *folder) {
  FTS *walk = open_walk(folder, 0);
  if (!walk)
    return;
  for (const FTSENT *each; (each = fts_read(walk));) {
    if (each->fts_info == FTS_D)
      chmod(each->fts_path, S_IRWXU);
    else
      remove(each->fts_path);
  }
  fts_close(walk);
}

char *path_make_temporary_folder(void) {
  const char *parent = getenv("TMPDIR");
  char *folder = alloc_format("%s/syrtis-XXXXXX", parent && *parent ? parent : "/tmp");
  if (mkdtemp(folder))
    return folder;
  free(folder);
  return NULL;
}
