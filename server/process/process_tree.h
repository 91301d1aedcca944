/* The descendants of a process, as /proc shows them. Set `root`, and zero the rest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct KnownProcess {
  pid_t pid;
  ino_t inode; /* of its folder in /proc, which tells a reused pid from the old one */
  bool is_descendant;
} KnownProcess;

typedef struct ProcessTree {
  pid_t root;
  KnownProcess
      *known; /* sorted by pid, so that strangers are read only once; release with free() */
  size_t count;
} ProcessTree;

typedef struct TreeUsage {
  long processes;
  double resident_mb; /* with a shared page counted for each process that has it */
  double cpu_s;       /* of those that the root has waited for, too */
  pid_t sandbox_init; /* a process that is called syrtis-init, or 0 */
} TreeUsage;

/* Looks again. A `signal_number` other than 0 is sent to each descendant. */
TreeUsage process_tree_survey(ProcessTree *tree, int signal_number);

/* Whether a thread of those last surveyed is running, or waiting for a core or the disk. */
bool process_tree_is_busy(const ProcessTree *tree);
