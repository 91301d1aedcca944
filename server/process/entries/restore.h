/* Brings a used copy of a folder back to its first state. Creating files is many times slower than
 * looking at them, so only what has changed is copied again. */
#pragma once

#include "server/process/entries/problem.h"

/* `copy` need not be there. The file COPY.index remembers what it held. Nothing else may be using
 * either. */
bool restore_copy(const char *source, const char *copy, Problem *problem);
