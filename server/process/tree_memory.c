#include "server/process/tree_memory.h"

#include "common/base/alloc.h"
#include "common/base/hash_map.h"
#include "common/base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { PROC_PATH_SIZE = 64, KB = 1024, STAT_BLOCK = 512 };

typedef struct Files {
  HashMap counted; /* by key_of() */
  double bytes;
} Files;

/* Inode 0 stands for the whole file system. */
static uint64_t key_of(dev_t device, ino_t inode) {
  return hash_map_salt(device) ^ inode;
}

static bool is_counted(const Files *files, dev_t device, ino_t inode) {
  return hash_map_has(&files->counted, key_of(device, 0)) ||
         hash_map_has(&files->counted, key_of(device, inode));
}

static void count_file(Files *files, dev_t device, ino_t inode, double bytes) {
  if (is_counted(files, device, inode))
    return;
  *hash_map_at(&files->counted, key_of(device, inode)) = true;
  files->bytes += bytes;
}

static FILE *open_proc(pid_t pid, const char *name) {
  char path[PROC_PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
  return fopen(path, "re");
}

/* All that a sandbox can write in is its own, and in memory. An overlay reports its upper layer. */
static void count_sandbox_folders(Files *files, pid_t init) {
  FILE *mounts = open_proc(init, "mounts");
  for (const struct mntent *mount; mounts && (mount = getmntent(mounts));) {
    if (!hasmntopt(mount, "rw") ||
        (strcmp(mount->mnt_type, "tmpfs") != 0 && strcmp(mount->mnt_type, "overlay") != 0))
      continue;
    char *path = alloc_format("/proc/%d/root%s", init, mount->mnt_dir);
    struct stat status;
    struct statvfs disk;
    if (!stat(path, &status) && S_ISDIR(status.st_mode) && !statvfs(path, &disk))
      count_file(files, status.st_dev, 0,
                 (double)(disk.f_blocks - disk.f_bfree) * (double)disk.f_frsize);
    free(path);
  }
  if (mounts)
    fclose(mounts);
}

static void count_memfds(Files *files, pid_t pid) {
  char path[PROC_PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%d/fd", pid);
  DIR *folder = opendir(path);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    char target[PROC_PATH_SIZE] = "";
    struct stat status;
    if (readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1) > 0 &&
        span_starts_with(span_of(target), "/memfd:") &&
        !fstatat(dirfd(folder), entry->d_name, &status, 0))
      count_file(files, status.st_dev, status.st_ino, (double)status.st_blocks * STAT_BLOCK);
  }
  if (folder)
    closedir(folder);
}

/* `line` heads a mapping in smaps: addresses, permissions, offset, device, inode and path. */
static bool is_uncounted_shared_memory(const Files *files, const char *line) {
  Span rest = span_of(line);
  for (int i = 0; i < 3; i++)
    span_word(&rest);
  char *end = NULL;
  unsigned long major = strtoul(rest.data, &end, 16);
  unsigned long minor = strtoul(end + 1, &end, 16);
  ino_t inode = strtoull(end, &end, 10);
  Span path = span_trim(span_of(end));
  return (span_starts_with(path, "/dev/zero") || span_starts_with(path, "/SYSV") ||
          span_starts_with(path, "/memfd:") || span_starts_with(path, "/dev/shm/")) &&
         !is_counted(files, makedev(major, minor), inode);
}

/* The sum of the file's lines with this key. With `files`, only for the shared memory outside them.
 */
static double sum_kb(pid_t pid, const char *name, const char *key, const Files *files) {
  FILE *file = open_proc(pid, name);
  double sum = 0;
  bool wanted = true;
  for (char line[PATH_MAX + KB]; file && fgets(line, sizeof line, file);) {
    bool is_heading = line[strcspn(line, "-:")] == '-';
    if (files && is_heading)
      wanted = is_uncounted_shared_memory(files, line);
    else if (wanted && span_starts_with(span_of(line), key))
      sum += strtod(line + strlen(key), NULL);
  }
  if (file)
    fclose(file);
  return sum;
}

/* The kernel splits a shared page evenly among the processes that have it. */
static double process_bytes(pid_t pid, const Files *files) {
  return KB *
         (sum_kb(pid, "smaps_rollup", "Pss_Anon:", NULL) + sum_kb(pid, "smaps", "Pss:", files));
}

bool tree_memory_exceeds(const ProcessTree *tree, const TreeUsage *usage, const char *folder,
                         double limit_mb) {
  const KnownProcess *end = tree->known + tree->count;
  double limit = limit_mb * KB * KB;
  Files files = {0};
  struct stat status;
  if (folder && !stat(folder, &status))
    count_file(&files, status.st_dev, 0, 0);
  if (usage->sandbox_init)
    count_sandbox_folders(&files, usage->sandbox_init);
  for (const KnownProcess *each = tree->known; each < end; each++)
    if (each->is_descendant)
      count_memfds(&files, each->pid);
  /* Exact counting walks every page, so it waits until the quick count is too high. */
  double bytes = files.bytes;
  if (bytes + usage->resident_mb * KB * KB > limit)
    for (const KnownProcess *each = tree->known; each < end; each++)
      bytes += each->is_descendant ? process_bytes(each->pid, &files) : 0;
  free(files.counted.entries);
  return bytes > limit;
}
