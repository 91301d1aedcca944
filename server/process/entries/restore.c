#include "server/process/entries/restore.h"

#include "common/base/alloc.h"
#include "common/base/hash_map.h"
#include "server/process/entries/tree.h"
#include "server/support/file.h"
#include "server/support/paths.h"

/* A key for each file and folder as it was when the copy was last complete. */
typedef struct Index {
  struct stat source; /* a source that is installed again matches no key */
  struct timespec written;
  HashMap old_keys;
  Text new_keys;
} Index;

/* A file's change time moves with any write, rename or chmod, and no program can set it. A folder's
 * also moves with its contents, which have keys of their own. */
static uint64_t key_of(const Index *index, const char *path, const struct stat *status) {
  struct timespec changed = S_ISDIR(status->st_mode) ? (struct timespec){0} : status->st_ctim;
  const int64_t facts[] = {index->source.st_ctim.tv_sec,
                           index->source.st_ctim.tv_nsec,
                           (int64_t)status->st_ino,
                           status->st_mode,
                           changed.tv_sec,
                           changed.tv_nsec};
  Digest digest = digest_start();
  digest_add(&digest, span_of(path));
  digest_add(&digest, (Span){(const char *)facts, sizeof facts});
  return fingerprint_number(digest_finish(&digest));
}

static void read_index(Index *index, const char *path) {
  Text keys = {0};
  struct stat status;
  if (!stat(path, &status) && file_read(path, TEXT_FILE_LIMIT, &keys, &(Error){0}))
    index->written = status.st_mtim;
  for (size_t end = sizeof(uint64_t); end <= keys.length; end += sizeof(uint64_t)) {
    uint64_t key = 0;
    memcpy(&key, keys.data + end - sizeof key, sizeof key);
    *hash_map_at(&index->old_keys, key) = true;
  }
  text_free(&keys);
}

static bool is_before(struct timespec a, struct timespec b) {
  return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* A file from the same tick of the clock as the index may have changed again within that tick. */
static WalkStep remove_if_changed(void *context, const char *path, const struct stat *status) {
  const Index *index = context;
  if (hash_map_has(&index->old_keys, key_of(index, path, status)) &&
      (S_ISDIR(status->st_mode) || is_before(status->st_ctim, index->written)))
    return WALK_ON;
  path_remove(path);
  return WALK_AROUND;
}

static WalkStep add_key(void *context, const char *path, const struct stat *status) {
  Index *index = context;
  uint64_t key = key_of(index, path, status);
  text_add_span(&index->new_keys, (Span){(const char *)&key, sizeof key});
  return WALK_ON;
}

/* False if the copy must be made afresh. */
static bool prune(Index *index, const char *copy) {
  struct stat status;
  return !lstat(copy, &status) &&
         (status.st_mode & (S_IFMT | ACCESSPERMS)) == (S_IFDIR | S_IRWXU) &&
         path_walk(copy, remove_if_changed, index);
}

bool restore_copy(const char *source, const char *copy, Problem *problem) {
  char *index_path = alloc_format("%s.index", copy);
  Index index = {0};
  stat(source, &index.source);
  read_index(&index, index_path);
  bool pruned = prune(&index, copy);
  if (!pruned)
    path_remove(copy);
  bool ok = tree_copy(&(TreeCopy){.source = source, .target = copy, .fills_in = pruned}, problem) &&
            ((path_walk(copy, add_key, &index) &&
              file_write(index_path, text_span(&index.new_keys), &(Error){0})) ||
             problem_writing(problem, index_path));
  free(index.old_keys.entries);
  text_free(&index.new_keys);
  free(index_path);
  return ok;
}
