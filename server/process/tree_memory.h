/* The memory that a bot holds: its processes' own pages, each counted once however many share it,
 * and its files in memory. Pages of programs and libraries on disk do not count. */
#pragma once

#include "server/process/process_tree.h"

/* `usage` is from the tree's last survey. `folder`, unless NULL, is one of the machine's that a
 * sandbox may write in: its file system holds other people's files too, and is not counted. */
bool tree_memory_exceeds(const ProcessTree *tree, const TreeUsage *usage, const char *folder,
                         double limit_mb);
