#include "server/process/entries/layout.h"

#include "common/base/alloc.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>
#include <uv.h>

static bool is_real_folder(const char *path) {
  struct stat status;
  return !lstat(path, &status) && S_ISDIR(status.st_mode);
}

static bool copy_one(const char *from, const char *to) {
  char target[PATH_MAX] = "";
  if (readlink(from, target, sizeof target - 1) > 0)
    return !symlink(target, to);
  if (is_real_folder(from))
    return !mkdir(to, S_IRWXU);
  uv_fs_t request;
  errno = -uv_fs_copyfile(NULL, &request, from, to, UV_FS_COPYFILE_FICLONE, NULL);
  uv_fs_req_cleanup(&request);
  return !errno;
}

bool layout_copy(const Entry *entry, const char *folder, Error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < entry->own.files.count; i++) {
    const char *from = entry->own.files.items[i];
    char *to = alloc_format("%s%s", folder, from + strlen(entry->source));
    ok = copy_one(from, to) ||
         FAIL(error, "cannot copy %s to %s: %s", from, folder, strerror(errno));
    free(to);
  }
  return ok;
}

char *layout_script(const char *root, const char *name) {
  char *bin = alloc_format("%s/bin", root);
  char *script = NULL;
  for (int at_top = !is_real_folder(bin); !script && at_top <= 1; at_top++) {
    char *path = alloc_format("%s/%s", at_top ? root : bin, name);
    struct stat status;
    if (!lstat(path, &status) && !S_ISDIR(status.st_mode))
      script = alloc_format("%s/%s", at_top ? "." : "bin", name);
    free(path);
  }
  free(bin);
  return script;
}

static bool holds_entry(const char *folder) {
  char *run = layout_script(folder, "run");
  char *install = layout_script(folder, "install");
  bool found = run || install;
  free(run);
  free(install);
  return found;
}

char *layout_root(const char *folder) {
  Strings children = {0};
  if (!holds_entry(folder))
    path_list_folder(folder, &children, &(Error){0});
  const char *found = folder;
  for (size_t i = 0; i < children.count; i++)
    if (is_real_folder(children.items[i]) && holds_entry(children.items[i]) &&
        (found == folder || !strcmp(basename(children.items[i]), "icfp08")))
      found = children.items[i];
  char *root = alloc_string(found);
  strings_free(&children);
  return root;
}

bool layout_has_entry(const char *folder) {
  char *root = layout_root(folder);
  bool found = holds_entry(root);
  free(root);
  return found;
}

typedef struct Size {
  int64_t bytes, files;
} Size;

static bool is_past_limit(const Size *size) {
  return size->bytes > (int64_t)ENTRY_SIZE_LIMIT_MB << 20 || size->files > ENTRY_FILE_LIMIT;
}

static WalkStep add_size(void *context, const char *path, const struct stat *status) {
  (void)path;
  Size *size = context;
  size->bytes += S_ISREG(status->st_mode) ? status->st_size : 0;
  size->files++;
  return is_past_limit(size) ? WALK_STOP : WALK_ON;
}

bool layout_is_too_large(const char *folder) {
  Size size = {0};
  /* Files come and go under a running step; but what cannot be measured cannot be allowed. */
  return !path_walk(folder, add_size, &size) && (is_past_limit(&size) || errno != ENOENT);
}

static WalkStep stop_at_once(void *context, const char *path, const struct stat *status) {
  (void)context, (void)path, (void)status;
  return WALK_STOP;
}

/* Such as logs/, which is there to be written in. */
static bool is_empty_folder(const char *path) {
  return is_real_folder(path) && path_walk(path, stop_at_once, NULL);
}

void layout_add_view(const char *root, Mounts *visible) {
  Strings children = {0};
  path_list_folder(root, &children, &(Error){0});
  bool whole = children.count > WRITABLE_TOP_LIMIT;
  mounts_add(visible, whole ? MOUNT_SHOWN : MOUNT_SCRATCH, ENTRY_MOUNT, root);
  for (size_t i = 0; !whole && i < children.count; i++) {
    const char *child = children.items[i];
    char *inside = alloc_format(ENTRY_MOUNT "/%s", basename(child));
    char target[PATH_MAX] = "";
    if (readlink(child, target, sizeof target - 1) > 0)
      mounts_add(visible, MOUNT_LINK, inside, target);
    else if (is_empty_folder(child))
      mounts_add(visible, MOUNT_FOLDER, inside, NULL);
    else
      mounts_add(visible, MOUNT_SHOWN, inside, child);
    free(inside);
  }
  strings_free(&children);
}
