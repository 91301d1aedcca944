#include "server/process/entries/mounts.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <limits.h>
#include <unistd.h>

enum { LINK_DEPTH_LIMIT = 40 };

void mounts_add(Mounts *visible, MountKind kind, const char *path, const char *source) {
  RESERVE(visible->items, visible->capacity, visible->count + 1);
  visible->items[visible->count++] =
      (Mount){kind, alloc_string(path), alloc_string(source ? source : path)};
}

void mounts_add_all(Mounts *visible, const Mounts *other) {
  for (size_t i = 0; i < other->count; i++)
    mounts_add(visible, other->items[i].kind, other->items[i].path, other->items[i].source);
}

void mounts_free(Mounts *visible) {
  for (size_t i = 0; i < visible->count; i++) {
    free(visible->items[i].path);
    free(visible->items[i].source);
  }
  free(visible->items);
  *visible = (Mounts){0};
}

static void retrace(Mounts *visible, const char *start, const char *path, int depth) {
  char *here = alloc_string(*path == '/' ? "/" : start);
  char *copy = alloc_string(path);
  char *rest = copy;
  for (const char *name; depth < LINK_DEPTH_LIMIT && (name = strsep(&rest, "/"));) {
    char *next = alloc_format("%s/%s", strcmp(here, "/") ? here : "", name);
    char target[PATH_MAX] = "";
    if (readlink(next, target, sizeof target - 1) > 0) {
      mounts_add(visible, MOUNT_LINK, next, target);
      retrace(visible, here, target, depth + 1);
    } else if (!strcmp(name, "..")) {
      mounts_add(visible, MOUNT_FOLDER, here, NULL);
    }
    free(here);
    here = path_resolve(next);
    free(next);
  }
  free(copy);
  free(here);
}

void mounts_lead_to(Mounts *visible, const char *path) {
  char *start = path_resolve(".");
  retrace(visible, start, path, 0);
  free(start);
}

void mounts_show(Mounts *visible, const char *path) {
  char *real = realpath(path, NULL);
  if (real) {
    mounts_lead_to(visible, path);
    mounts_add(visible, MOUNT_SHOWN, real, NULL);
  }
  free(real);
}

void mounts_show_toolchain(Mounts *visible, const char *programs_folder) {
  /* By name, since ~/.cargo and its like keep credentials beside them. */
  static const char *const parts[] = {"lib",        "lib64",   "libexec",  "include", "conf",
                                      "pyvenv.cfg", "bin",     "versions", "version", "installs",
                                      "plugins",    "pyenv.d", "rbenv.d",  "share"};
  char *prefix = file_folder(programs_folder);
  char *include = alloc_format("%s/include", prefix);
  /* In ~/.local, share holds a person's data. */
  bool with_share = file_is_folder(include) && strcmp(basename(prefix), ".local") != 0;
  mounts_show(visible, programs_folder);
  for (size_t i = 0; i < COUNT_OF(parts) - !with_share; i++) {
    char *part = alloc_format("%s/%s", prefix, parts[i]);
    mounts_show(visible, part);
    free(part);
  }
  free(include);
  free(prefix);
}

static bool is_filled(const Mount *mount) {
  return mount && (mount->kind <= MOUNT_WRITABLE || mount->kind == MOUNT_FROZEN);
}

/* Of the first `count` mounts, the one that decides what lies at `path`. */
static const Mount *innermost(const Mount *mounts, size_t count, const char *path) {
  const Mount *found = NULL;
  for (const Mount *each = mounts; each < mounts + count; each++)
    if (each->kind <= MOUNT_SCRATCH && path_is_within(path, each->path) &&
        (!found || strlen(each->path) >= strlen(found->path)))
      found = each;
  return found;
}

bool mounts_shows(const Mounts *visible, const char *path) {
  return is_filled(innermost(visible->items, visible->count, path));
}

static int outermost_first(const void *left, const void *right) {
  const Mount *a = left;
  const Mount *b = right;
  int order = strcmp(a->path, b->path);
  return order ? order : (int)a->kind - (int)b->kind;
}

static void add_words(Strings *arguments, const char *option, const char *source,
                      const char *path) {
  strings_add(arguments, option);
  if (source)
    strings_add(arguments, source);
  strings_add(arguments, path);
}

static void add_mount(const Mount *mount, long long scratch_bytes, Strings *arguments) {
  if (mount->kind == MOUNT_FROZEN && file_is_folder(mount->source)) {
    add_words(arguments, "--overlay-src", NULL, mount->source);
    add_words(arguments, "--tmp-overlay", NULL, mount->path);
  } else if (is_filled(mount)) {
    add_words(arguments, mount->kind == MOUNT_WRITABLE ? "--bind" : "--ro-bind", mount->source,
              mount->path);
  } else if (mount->kind == MOUNT_LINK) {
    add_words(arguments, "--symlink", mount->source, mount->path);
  } else if (mount->kind == MOUNT_FOLDER) {
    add_words(arguments, "--dir", NULL, mount->path);
  } else if (mount->kind == MOUNT_HIDDEN && !file_is_folder(mount->path)) {
    add_words(arguments, "--ro-bind", "/dev/null", mount->path);
  } else {
    long long bytes = mount->kind == MOUNT_HIDDEN ? 1 : scratch_bytes;
    if (bytes) {
      strings_add(arguments, "--size");
      strings_take(arguments, alloc_format("%lld", bytes));
    }
    add_words(arguments, "--tmpfs", NULL, mount->path);
  }
}

void mounts_add_arguments(Mounts *visible, long long scratch_bytes, Strings *arguments) {
  qsort(visible->items, visible->count, sizeof(Mount), outermost_first);
  Mount *made = NEW(Mount, visible->count);
  size_t count = 0;
  for (const Mount *each = visible->items; each < visible->items + visible->count; each++) {
    const Mount *around = innermost(made, count, each->path);
    bool needed = each->kind == MOUNT_HIDDEN
                      ? around && around->kind == MOUNT_SHOWN && !access(each->path, F_OK)
                      : each->kind == MOUNT_FROZEN || !is_filled(around);
    if (needed && strcmp(each->path, "/") != 0 &&
        !(count && !outermost_first(each, &made[count - 1]))) {
      made[count++] = *each;
      add_mount(each, scratch_bytes, arguments);
    }
  }
  free(made);
}
