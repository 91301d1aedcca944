/* What a running process uses, and where it runs: for benchmarks. */
#pragma once

#include <sys/types.h>

long probe_resident_kb(pid_t pid);
/* With that of its workers. */
double probe_cpu_s(pid_t pid);
int probe_descriptors(pid_t pid);
int probe_children(pid_t pid);

/* Holds a process (0 for this one) to a core, counted among the machine's from 0. */
void probe_pin(pid_t pid, int core);
