/* What earlier releases wrote still opens whole. */
#include "common/base/alloc.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

#define FIRST_RELEASE "tests/released/0.1.0/"

static const char *const stores[] = {"league", "heats", "two-seat", "hosted"};

static void copy_release(void) {
  ck_assert_int_eq(shell_run("cp " FIRST_RELEASE "* %s", scratch_path(".")).status, 0);
}

static Finished run(const char *command) {
  Finished finished = shell_run("cd %s && %s", scratch_path("."), command);
  ck_assert_msg(!finished.status, "%s: %s", command, finished.err);
  return finished;
}

/* Later releases may add keys to a line, but keep each old one with its value. */
static void assert_keeps(const char *printed, const char *expected_path) {
  scratch_file("printed.jsonl", printed);
  run(formatted("python3 -c 'import json, sys\n"
                "new, old = ([json.loads(line) for line in open(path)] for path in sys.argv[1:])\n"
                "assert old and len(new) == len(old), (new, old)\n"
                "for a, b in zip(new, old): assert {key: a.get(key) for key in b} == b, (a, b)' "
                "printed.jsonl %s",
                expected_path));
}

static void assert_opens_whole(const char *path, const char *name) {
  assert_keeps(run(formatted("syrtis standings --json %s", path)).out,
               formatted("%s.standings.jsonl", name));
  assert_keeps(run(formatted("syrtis standings --trials %s", path)).out,
               formatted("%s.trials.jsonl", name));
}

TEST(recordings_verify_and_can_be_watched_and_played_again) {
  const char *const *path = paths_matching(FIRST_RELEASE "*.jsonl.gz");
  ck_assert_ptr_nonnull(*path);
  for (; *path; path++) {
    Finished finished = shell_run("syrtis replay --verify %s && syrtis view -o %s %s && "
                                  "syrtis map check %s",
                                  *path, scratch_path("page.html"), *path, *path);
    ck_assert_msg(!finished.status, "%s", finished.err);
    ASSERT_CONTAINS(finished.out, ": verified");
  }
}

TEST_LOOP(a_store_opens_whole, COUNT_OF(stores)) {
  copy_release();
  assert_opens_whole(formatted("%s.db", stores[_i]), stores[_i]);
}

TEST(a_store_that_was_killed_opens_whole) {
  copy_release();
  run("gunzip hosted-killed.db-wal.gz");
  assert_opens_whole("hosted-killed.db", "hosted");
}
