/* Why an entry could not be made ready, and whose fault that is. */
#pragma once

#include "common/base/error.h"

typedef struct Problem {
  Error error;
  bool is_arenas; /* such as a full disk: the entry is not refused, and can be tried again */
} Problem;

/* Both give false. */
#define REFUSE(problem, ...) FAIL(&(problem)->error, __VA_ARGS__)
#define GIVE_UP(problem, ...) ((problem)->is_arenas = true, FAIL(&(problem)->error, __VA_ARGS__))

/* For a write to `path` that failed with errno. Gives false. */
bool problem_writing(Problem *problem, const char *path);
