/* The memory that a bot holds: its processes' own pages, each counted once however many share it,
 * and its files in memory. Pages of programs and libraries on disk do not count. */
#pragma once

#include "server/process/process_tree.h"

/* `usage` is from the tree's last survey. */
bool tree_memory_exceeds(const ProcessTree *tree, const TreeUsage *usage, double limit_mb);
