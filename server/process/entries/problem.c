#include "server/process/entries/problem.h"

#include <errno.h>
#include <string.h>

bool problem_writing(Problem *problem, const char *path) {
  if (errno == ENAMETOOLONG)
    return REFUSE(problem, "a path in it is too long");
  return GIVE_UP(problem, "cannot write %s: %s", path, strerror(errno));
}
