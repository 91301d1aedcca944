#include "server/process/process_tree.h"

#include "common/base/alloc.h"
#include "common/base/span.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
  PARENT = 4,
  USER_TICKS = 14,
  REAPED_USER_TICKS = 16,
  REAPED_SYSTEM_TICKS = 17,
  RESIDENT_PAGES = 24
};

typedef struct Status {
  char state;
  bool is_sandbox_init;
  int64_t fields[RESIDENT_PAGES + 1];
} Status;

/* `thread` is 0 for the process as a whole. */
static bool read_status(pid_t pid, pid_t thread, Status *status) {
  static const char init_name[] = "(syrtis-init)";
  char text[1024];
  if (thread)
    snprintf(text, sizeof text, "/proc/%d/task/%d/stat", pid, thread);
  else
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
  int fd = open(text, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  ssize_t length = read(fd, text, sizeof text);
  close(fd);
  const char *name_end = length > 0 ? memrchr(text, ')', (size_t)length) : NULL;
  if (!name_end)
    return false;
  Span rest = {name_end + 1, (size_t)(text + length - name_end - 1)};
  status->is_sandbox_init = memmem(text, (size_t)length, init_name, strlen(init_name));
  status->state = *span_word(&rest).data;
  for (int field = PARENT; field <= RESIDENT_PAGES; field++)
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
  for (pid_t pid = process->pid; pid > 1;) {
    Status status = {0};
    if (!read_status(pid, 0, &status))
      return false;
    pid = (pid_t)status.fields[PARENT];
    const KnownProcess *parent = find(so_far, pid);
    if (pid == so_far->root || parent) {
      process->is_descendant = pid == so_far->root || parent->is_descendant;
      break;
    }
  }
  return true;
}

static double cpu_seconds(const Status *status, int first_field) {
  int64_t ticks = 0;
  for (int field = first_field; field <= REAPED_SYSTEM_TICKS; field++)
    ticks += status->fields[field];
  return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

static void add_usage(TreeUsage *usage, pid_t pid) {
  Status status = {0};
  if (!read_status(pid, 0, &status))
    return;
  usage->processes++;
  usage->resident_mb += (double)status.fields[RESIDENT_PAGES] * getpagesize() / (1 << 20);
  usage->cpu_s += cpu_seconds(&status, USER_TICKS);
  if (status.is_sandbox_init && !usage->sandbox_init)
    usage->sandbox_init = pid;
}

TreeUsage process_tree_survey(ProcessTree *tree, int signal_number) {
  TreeUsage usage = {0};
  DIR *folder = opendir("/proc");
  if (!folder)
    return usage;
  /* Parents are read before their children, so one that is reaped meanwhile is not counted twice.
   */
  Status root = {0};
  read_status(tree->root, 0, &root);
  usage.cpu_s = cpu_seconds(&root, REAPED_USER_TICKS);
  ProcessTree found = {.root = tree->root};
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

static bool has_busy_thread(pid_t pid) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", pid);
  DIR *threads = opendir(path);
  bool busy = false;
  for (const struct dirent *entry; threads && !busy && (entry = readdir(threads));) {
    Status status = {0};
    pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
    busy =
        thread && read_status(pid, thread, &status) && (status.state == 'R' || status.state == 'D');
  }
  if (threads)
    closedir(threads);
  return busy;
}

bool process_tree_is_busy(const ProcessTree *tree) {
  for (const KnownProcess *each = tree->known; each < tree->known + tree->count; each++)
    if ((each->is_descendant || each->pid == tree->root) && has_busy_thread(each->pid))
      return true;
  return false;
}
