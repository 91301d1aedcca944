#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/process/entries/restore.h"
#include "tests/contest/arena.h"

#include <sys/stat.h>

#define DESCRIBE "cd %s && find . -printf '%%p %%M %%l\\n' | sort && grep -r . | sort"

static const char *source, *copy;

static void restore(void) {
  Problem problem = {0};
  ck_assert_msg(restore_copy(source, copy, &problem), "%s", problem.error.message);
}

static void make_first_copy(void) {
  source = scratch_path("source");
  copy = scratch_path("copy");
  arena_do("mkdir -p source/a source/b source/empty && cd source && echo 1 >a/x && echo 2 >b/x && "
           "echo 3 >run && ln -s a/x link && touch -d 2000-01-01 a/x b/x run");
  restore();
}

TEST(whatever_a_trial_does_to_its_copy_is_undone) {
  static const char *const deeds[] = {"echo 9 >a/x; touch -d 2000-01-01 a/x",
                                      "mv a c; mv b a; mv c b",
                                      "rm -r b",
                                      "chmod 0 run",
                                      "chmod 500 a",
                                      "chmod 755 .",
                                      "mkdir -p empty/d; : >empty/d/new",
                                      "ln -sfn run link",
                                      "rm -r a; ln -s ../source/b a",
                                      "rm run; mkdir run",
                                      "mkfifo pipe",
                                      "ln -f a/x b/x"};
  make_first_copy();
  const char *fresh = shell_run(DESCRIBE, copy).out;
  const char *original = shell_run(DESCRIBE, source).out;
  ASSERT_CONTAINS(fresh, "b/x:2");
  Random random = random_seeded(1, 0);
  for (size_t round = 0; round < 3 * COUNT_OF(deeds); round++) {
    const char *first = deeds[round % COUNT_OF(deeds)];
    const char *second =
        round < COUNT_OF(deeds) ? ":" : deeds[random_between(&random, 0, COUNT_OF(deeds) - 1)];
    /* A deed that went through the link would change the source. */
    shell_run("cd %s && %s; [ -L a ] || { %s; }", copy, first, second);
    restore();
    ck_assert_str_eq(shell_run(DESCRIBE, copy).out, fresh);
  }
  ck_assert_str_eq(shell_run(DESCRIBE, source).out, original);
}

static int64_t change_ns(const char *name) {
  struct stat status;
  ck_assert_int_eq(stat(scratch_path(name), &status), 0);
  return status.st_ctim.tv_sec * INT64_C(1000000000) + status.st_ctim.tv_nsec;
}

TEST(a_file_is_kept_until_it_or_the_source_changes) {
  make_first_copy();
  arena_do("until [ copy.index -nt copy ]; do touch copy.index; done");
  int64_t before = change_ns("copy/b/x");
  arena_do("echo 9 >copy/a/x");
  restore();
  ck_assert_int_eq(change_ns("copy/b/x"), before);

  arena_do("mv source old && mkdir -p source/b && echo 4 >source/b/x");
  restore();
  ck_assert_str_eq(arena_do("cd copy && grep -r .").out, "b/x:4\n");
}
