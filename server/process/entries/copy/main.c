/* syrtis-copy FILES COPIES PROGRAM...: runs the program in a fresh copy of the folder FILES.
 *
 * It gives an unconfined trial what the sandbox's overlay gives a confined one. A trial is killed
 * and cannot clear up, so the copies in COPIES are numbered, and each start replaces the first
 * whose lock is free. Keeping the files that look unchanged would be faster, but on tmpfs a write
 * through mmap() moves no date. */
#include "common/base/alloc.h"
#include "server/process/entries/tree.h"
#include "server/process/shell_status.h"
#include "server/support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* The lock goes to the bot on a descriptor above those that scripts use. */
enum { LOCK_FD = 100 };

/* NULL on failure. */
static char *claim_copy(const char *copies, Problem *problem) {
  mkdir(copies, S_IRWXU);
  for (int number = 0;; number++) {
    char *path = alloc_format("%s/%d.lock", copies, number);
    int lock = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    bool claimed =
        lock >= 0 && !flock(lock, LOCK_EX | LOCK_NB) && fcntl(lock, F_DUPFD, LOCK_FD) >= 0;
    bool failed = !claimed && errno != EWOULDBLOCK && !problem_writing(problem, path);
    if (lock >= 0)
      close(lock);
    free(path);
    if (claimed || failed)
      return claimed ? alloc_format("%s/%d", copies, number) : NULL;
  }
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("syrtis-copy is a part of syrtis, which starts it for each unconfined trial.\n", stderr);
    return 2;
  }
  Problem problem = {0};
  char *copy = claim_copy(argv[2], &problem);
  if (copy)
    path_remove(copy);
  if (copy && tree_copy(&(TreeCopy){.source = argv[1], .target = copy}, &problem)) {
    if (!chdir(copy))
      execv(argv[3], argv + 3);
    error_set(&problem.error, "cannot run %s: %s", argv[3], strerror(errno));
  }
  free(copy);
  fprintf(stderr, "syrtis: %s\n", problem.error.message);
  /* A trial whose keeper was signalled is not held against the bot, and is played again. */
  if (problem.is_arenas)
    kill(getppid(), SIGTERM);
  return SHELL_CANNOT_RUN;
}
