/* The work of syrtis-unpack. It is not linked into syrtis. */
#pragma once

#include "server/process/entries/problem.h"

/* Opens every archive in the folder, and the archives in those, each into a folder beside it. It
 * changes the current folder. */
bool archives_open_all(const char *folder, Problem *problem);
