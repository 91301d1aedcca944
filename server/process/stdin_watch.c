#include "server/process/stdin_watch.h"

#include "server/support/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROC_PATH_SIZE = 64, PROC_FILE_LIMIT = 1 << 20 };

static bool is_the_pipe(pid_t pid, unsigned long fd, ino_t pipe) {
  char path[PROC_PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%d/fd/%lu", pid, fd);
  struct stat status;
  return !stat(path, &status) && S_ISFIFO(status.st_mode) && status.st_ino == pipe;
}

static bool epoll_has_the_pipe(pid_t pid, unsigned long fd, ino_t pipe) {
  char path[PROC_PATH_SIZE];
  char entry[PROC_PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%d/fdinfo/%lu", pid, fd);
  snprintf(entry, sizeof entry, " ino:%lx ", (unsigned long)pipe);
  Text watched = {0};
  Error ignored;
  bool found =
      file_read(path, PROC_FILE_LIMIT, &watched, &ignored) && strstr(text_string(&watched), entry);
  text_free(&watched);
  return found;
}

static bool call_awaits(pid_t pid, long call, unsigned long fd, ino_t pipe) {
  switch (call) {
  case SYS_read:
  case SYS_readv:
  case SYS_splice:
    return is_the_pipe(pid, fd, pipe);
#ifdef SYS_epoll_wait
  case SYS_epoll_wait:
#endif
  case SYS_epoll_pwait:
    return epoll_has_the_pipe(pid, fd, pipe);
#ifdef SYS_poll
  case SYS_poll:
  case SYS_select:
#endif
  case SYS_ppoll:
  case SYS_pselect6:
    /* Their descriptors cannot be seen from here. With none at all they only sleep, and the
     * session's leader is the keeper. */
    return fd && getsid(pid) != pid && is_the_pipe(pid, 0, pipe);
  default:
    return false;
  }
}

static bool thread_awaits(pid_t pid, int thread, ino_t pipe) {
  char path[PROC_PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", pid, thread);
  char line[256];
  FILE *file = fopen(path, "re");
  bool is_hidden = !(file && fgets(line, sizeof line, file));
  int cause = errno;
  if (file)
    fclose(file);
  if (is_hidden)
    return cause == EPERM;
  char *end = NULL;
  long call = strtol(line, &end, 10);
  return end != line && call_awaits(pid, call, strtoul(end, NULL, 16), pipe);
}

static bool process_awaits(pid_t pid, ino_t pipe) {
  char path[PROC_PATH_SIZE];
  snprintf(path, sizeof path, "/proc/%d/task", pid);
  DIR *threads = opendir(path);
  if (!threads)
    return false;
  bool awaits = false;
  for (const struct dirent *entry; !awaits && (entry = readdir(threads));) {
    int thread = (int)strtol(entry->d_name, NULL, 10);
    awaits = thread && thread_awaits(pid, thread, pipe);
  }
  closedir(threads);
  return awaits;
}

bool stdin_is_awaited(ProcessTree *tree, ino_t pipe) {
  if (!process_tree_survey(tree, 0).processes)
    return true;
  for (size_t i = 0; i < tree->count; i++)
    if (tree->known[i].is_descendant && process_awaits(tree->known[i].pid, pipe))
      return true;
  return false;
}
