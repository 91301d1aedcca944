#include "server/process/process_tree.h"

#include "common/base/alloc.h"
#include "common/base/span.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum { PARENT = 4, USER_TICKS = 14, REAPED_SYSTEM_TICKS = 17, RESIDENT_PAGES = 24 };

typedef struct Status {
  int64_t fields[RESIDENT_PAGES + 1];
} Status;

static bool read_status(pid_t pid, Status *status) {
  char text[1024];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  int fd = open(text, O_RDONLY);
  if (fd < 0)
    return false;
  ssize_t length = read(fd, text, sizeof text);
  close(fd);
  const char *name_end = length > 0 ? memrchr(text, ')', (size_t)length) : NULL;
  if (!name_end)
    return false;
  Span rest = {name_end + 1, (size_t)(text + length - name_end - 1)};
  for (int field = PARENT - 1; field <= RESIDENT_PAGES; field++)
    span_integer(&rest, &status->fields[field]);
  return true;
}

static int by_pid(const void *a, const void *b) {
  return ((const KnownProcess *)a)->pid - ((const KnownProcess *)b)->pid;
}

static const KnownProcess *find(const ProcessTree *tree, pid_t pid) {
  KnownProcess key = {.pid = pid};
  return tree->count ? bsearch(&key, tree->known, tree->count, sizeof key, by_pid) : NULL;
}

/* False if the line of parents broke while it was read: the next survey will settle it. */
static bool trace_descent(const ProcessTree *so_far, KnownProcess *process) {
  pid_t self = getpid();
  for (pid_t pid = process->pid; pid > 1;) {
    Status status = {0};
    if (!read_status(pid, &status))
      return false;
    pid = (pid_t)status.fields[PARENT];
    const KnownProcess *parent = find(so_far, pid);
    if (pid == self || parent) {
      process->is_descendant = pid == self || parent->is_descendant;
      break;
    }
  }
  return true;
}

static void add_usage(TreeUsage *usage, pid_t pid) {
  Status status = {0};
  if (!read_status(pid, &status))
    return;
  usage->processes++;
  usage->memory_mb += (double)status.fields[RESIDENT_PAGES] * getpagesize() / (1 << 20);
  for (int field = USER_TICKS; field <= REAPED_SYSTEM_TICKS; field++)
    usage->cpu_s += (double)status.fields[field] / (double)sysconf(_SC_CLK_TCK);
}

TreeUsage process_tree_survey(ProcessTree *tree, int signal_number) {
  TreeUsage usage = {0};
  DIR *folder = opendir("/proc");
  if (!folder)
    return usage;
  ProcessTree found = {0};
  size_t capacity = 0;
  /* The kernel lists processes in the order of their pids. */
  for (const struct dirent *entry; (entry = readdir(folder));) {
    KnownProcess process = {(pid_t)strtol(entry->d_name, NULL, 10), entry->d_ino, false};
    const KnownProcess *before = find(tree, process.pid);
    if (before && before->inode == process.inode)
      process = *before;
    else if (process.pid <= 0 || !trace_descent(&found, &process))
      continue;
    RESERVE(found.known, capacity, found.count + 1);
    found.known[found.count++] = process;
    if (process.is_descendant && signal_number)
      kill(process.pid, signal_number);
    else if (process.is_descendant)
      add_usage(&usage, process.pid);
  }
  closedir(folder);
  free(tree->known);
  *tree = found;
  return usage;
}
