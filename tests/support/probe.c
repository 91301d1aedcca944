#include "tests/support/probe.h"

#include "tests/support/shell.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

long probe_resident_kb(pid_t pid) {
  const char *line = strstr(contents_of(formatted("/proc/%d/status", pid)), "VmRSS:");
  return line ? strtol(line + strlen("VmRSS:"), NULL, 10) : 0;
}

double probe_cpu_s(pid_t pid) {
  clockid_t clock = 0;
  struct timespec used;
  if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
    give_up("process %d has gone", pid);
  double seconds = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
  Span workers = span_of(shell_run("pgrep -P %d -x syrtis-worker", pid).out);
  for (int64_t worker = 0; span_integer(&workers, &worker);)
    seconds += probe_cpu_s((pid_t)worker);
  return seconds;
}

int probe_descriptors(pid_t pid) {
  int count = 0;
  for (const char *const *path = paths_matching(formatted("/proc/%d/fd/*", pid)); *path; path++)
    count++;
  return count;
}

int probe_children(pid_t pid) {
  return (int)strtol(shell_run("pgrep -c -P %d", pid).out, NULL, 10);
}

void probe_pin(pid_t pid, int core) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET((size_t)(core % sysconf(_SC_NPROCESSORS_ONLN)), &set);
  if (sched_setaffinity(pid, sizeof set, &set))
    give_up("cannot hold process %d to core %d", pid, core);
}
