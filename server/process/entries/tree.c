#include "server/process/entries/tree.h"

#include "common/base/alloc.h"
#include "server/support/file.h"
#include "server/support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>
#include <uv.h>

static bool is_within_limits(const TreeSize *size) {
  return size->bytes <= (int64_t)ENTRY_SIZE_LIMIT_MB << 20 && size->files <= ENTRY_FILE_LIMIT;
}

bool tree_size_add(TreeSize *size, int64_t bytes) {
  if (__builtin_add_overflow(size->bytes, bytes, &size->bytes))
    size->bytes = INT64_MAX;
  size->files++;
  return is_within_limits(size);
}

bool tree_refuse_size(Problem *problem, const char *what) {
  return REFUSE(problem, "%s past the limit of %d MB or %d files", what, ENTRY_SIZE_LIMIT_MB,
                ENTRY_FILE_LIMIT);
}

static WalkStep add_size(void *size, const char *path, const struct stat *status) {
  (void)path;
  return tree_size_add(size, S_ISREG(status->st_mode) ? status->st_size : 0) ? WALK_ON : WALK_STOP;
}

bool tree_is_too_large(const char *folder) {
  TreeSize size = {0};
  /* Files come and go under a running step. */
  return !path_walk(folder, add_size, &size) && (!is_within_limits(&size) || errno != ENOENT);
}

typedef struct Copier {
  const TreeCopy *copy;
  TreeSize size;
  Problem *problem;
} Copier;

static bool copy_contents(int from, int to) {
  enum { PIECE_BYTES = 1 << 30 };
  int sent = 1;
  for (int64_t offset = 0; sent > 0; offset += sent) {
    uv_fs_t request;
    sent = uv_fs_sendfile(NULL, &request, to, from, offset, PIECE_BYTES, NULL);
    uv_fs_req_cleanup(&request);
  }
  errno = -sent;
  return !sent;
}

/* uv_fs_copyfile() truncates the new file, which makes ext4 write it to the disk at once. */
static bool copy_file(const char *from, const char *to, const struct stat *status) {
  int source = open(from, O_RDONLY | O_CLOEXEC);
  if (source < 0)
    return false;
  int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  bool ok = target >= 0 && copy_contents(source, target) &&
            !fchmod(target, (status->st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR) &&
            !futimens(target, (struct timespec[]){status->st_atim, status->st_mtim});
  close(source);
  return target >= 0 && !close(target) && ok;
}

static bool cannot_read(Problem *problem, const char *name) {
  return REFUSE(problem, "its file %s cannot be read: %s", span_quote(span_of(name)).text,
                strerror(errno));
}

/* `to` may be NULL. */
static bool take_file(Copier *copier, const char *from, const char *to, const char *name,
                      const struct stat *status) {
  if (access(from, R_OK))
    return cannot_read(copier->problem, name);
  if (to && !copy_file(from, to, status))
    return problem_writing(copier->problem, to);
  if (!copier->copy->digest)
    return true;
  Digest digest = digest_start();
  if (!digest_add_file(&digest, to ? to : from))
    return cannot_read(copier->problem, name);
  digest_add(copier->copy->digest, span_of(digest_finish(&digest).hex));
  return true;
}

static WalkStep take(void *context, const char *path, const struct stat *status) {
  Copier *copier = context;
  const TreeCopy *copy = copier->copy;
  char link[PATH_MAX] = "";
  bool is_file = S_ISREG(status->st_mode);
  bool is_plain = is_file || S_ISDIR(status->st_mode) || readlink(path, link, sizeof link - 1) > 0;
  if (!is_plain || (copy->leaves_out && copy->leaves_out(copy->context, path)))
    return WALK_AROUND;
  if (add_size(&copier->size, path, status) == WALK_STOP) {
    tree_refuse_size(copier->problem, "its folder is");
    return WALK_STOP;
  }
  const char *relative = path + strlen(copy->source);
  if (copy->digest) {
    digest_add(copy->digest, span_of(relative));
    digest_add(copy->digest, span_of(link));
    if (is_file)
      digest_add(copy->digest, span_of(status->st_mode & S_IXUSR ? "x" : ""));
  }
  char *to = copy->target ? alloc_format("%s%s", copy->target, relative) : NULL;
  bool ok = is_file ? take_file(copier, path, to, relative + 1, status)
                    : !to || !(*link ? symlink(link, to) : mkdir(to, S_IRWXU)) ||
                          problem_writing(copier->problem, to);
  free(to);
  return ok ? WALK_ON : WALK_STOP;
}

bool tree_copy(const TreeCopy *copy, Problem *problem) {
  Copier copier = {.copy = copy, .problem = problem};
  const char *name = basename(copy->source);
  struct stat status;
  if (stat(copy->source, &status))
    return cannot_read(problem, name);
  if (S_ISREG(status.st_mode))
    return tree_size_add(&copier.size, status.st_size)
               ? take_file(&copier, copy->source, copy->target, name, &status)
               : tree_refuse_size(problem, "its file is");
  if (!S_ISDIR(status.st_mode))
    return REFUSE(problem, "%s is no file or folder", span_quote(span_of(name)).text);
  if (copy->target && mkdir(copy->target, S_IRWXU))
    return problem_writing(problem, copy->target);
  return path_walk(copy->source, take, &copier) ||
         (!problem->error.message[0] &&
          REFUSE(problem, "its folder cannot be read: %s", strerror(errno)));
}
