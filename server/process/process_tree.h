/* The descendants of this process, as /proc shows them. {0} is a tree that has not yet looked. */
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
  KnownProcess *known; /* sorted by pid, so that strangers are read only once */
  size_t count;
} ProcessTree;

typedef struct TreeUsage {
  long processes;
  double memory_mb; /* resident */
  double cpu_s;
} TreeUsage;

/* Looks again. A `signal_number` other than 0 is sent to each descendant. */
TreeUsage process_tree_survey(ProcessTree *tree, int signal_number);
