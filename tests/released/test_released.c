/* What earlier releases wrote still opens whole. */
#include "common/base/alloc.h"
#include "server/results/store.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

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
  assert_keeps(run(formatted("syrtis standings --reveal --json %s", path)).out,
               formatted("%s.standings.jsonl", name));
  assert_keeps(run(formatted("syrtis standings --reveal --trials %s", path)).out,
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

#define PLAIN_LIBM "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX "

#ifdef __x86_64__
TEST(a_recording_that_depends_on_the_systems_trigonometry_still_verifies) {
  Finished finished = shell_run(PLAIN_LIBM "syrtis replay --verify " FIRST_RELEASE "bounces.gz");
  ck_assert_msg(!finished.status, "%s", finished.err);
}
#endif

TEST(the_same_trial_played_now_verifies_whatever_code_the_system_picks) {
  copy_release();
  run("zcat bounces.gz | sed -n 's/.*\"from\":0,\"text\":\"\\(.*\\)\"}/\\1/p' > commands && "
      "syrtis match --lockstep --stdio plain --bot 'cat commands & cat >/dev/null' --record now.gz "
      "bounces.gz");
  ck_assert_int_gt(strtol(run("zcat now.gz | grep -c '\"B '").out, NULL, 10), 20);
  run(PLAIN_LIBM "syrtis replay --verify now.gz");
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

static int writes_left;

static ssize_t write_or_die(int fd, const void *bytes, size_t size, off_t offset) {
  if (!writes_left--)
    raise(SIGKILL);
  return pwrite(fd, bytes, size, offset);
}

static void *refuse_to_map(void) {
  errno = ENODEV;
  return MAP_FAILED;
}

static void replace_system_call(const char *name, sqlite3_syscall_ptr replacement) {
  sqlite3_vfs *files = sqlite3_vfs_find(NULL);
  ck_assert_int_eq(files->xSetSystemCall(files, name, replacement), SQLITE_OK);
}

/* False if it was killed, at its write number `writes`. */
static bool upgrade_in_child(const char *path, int writes) {
  pid_t child = fork();
  if (!child) {
    writes_left = writes;
    replace_system_call("pwrite64", (sqlite3_syscall_ptr)write_or_die);
    Error error;
    _exit(!store_open(path, STORE_WRITE, &error));
  }
  int status = 0;
  waitpid(child, &status, 0);
  ck_assert(WIFSIGNALED(status) || !status);
  return !status;
}

static const char *schema_version_of(const char *name) {
  return run(formatted("od -An -j63 -N1 -tu1 %s | tr -d ' '", name)).out;
}

static const char *trials_from_read_only_folder(const char *name) {
  return run(formatted("bwrap --dev-bind / / --ro-bind $PWD $PWD syrtis standings --trials %s",
                       name))
      .out;
}

TEST_LOOP(reading_leaves_a_store_as_it_is_and_writing_upgrades_it, COUNT_OF(stores)) {
  copy_release();
  const char *name = formatted("%s.db", stores[_i]);
  run(formatted("cp %s before && syrtis standings %s && cmp before %s", name, name, name));
  ck_assert(upgrade_in_child(scratch_path(name), -1));
  ck_assert_str_eq(schema_version_of(name), formatted("%d\n", STORE_VERSION));
  assert_opens_whole(name, stores[_i]);
}

TEST(a_kill_at_any_write_of_the_upgrade_loses_nothing) {
  copy_release();
  const char *whole = run("syrtis standings --trials two-seat.db").out;
  int kills = 0;
  for (int writes = 0;; writes += 1 + writes / 8, kills++) {
    run("cp two-seat.db killed.db");
    if (upgrade_in_child(scratch_path("killed.db"), writes))
      break;
    ck_assert_str_eq(trials_from_read_only_folder("killed.db"), whole);
    ck_assert(upgrade_in_child(scratch_path("killed.db"), -1));
    ck_assert_str_eq(run("syrtis standings --trials killed.db").out, whole);
  }
  ck_assert_int_gt(kills, 10);
}

TEST(a_store_that_was_killed_opens_from_a_read_only_folder) {
  copy_release();
  run("gunzip hosted-killed.db-wal.gz");
  const char *whole = run("syrtis standings --trials hosted.db").out;
  ck_assert_str_eq(trials_from_read_only_folder("hosted-killed.db"), whole);
}

TEST_LOOP(a_store_needs_no_shared_memory, 2) {
  copy_release();
  run("gunzip hosted-killed.db-wal.gz");
  replace_system_call("mmap", (sqlite3_syscall_ptr)refuse_to_map);
  Error error;
  Store *store =
      store_open(scratch_path("hosted-killed.db"), _i ? STORE_WRITE : STORE_READ, &error);
  ck_assert_msg(store, "%s", error.message);
  ck_assert(!_i || store_agree(store, "format", "hosted", &error));
  store_close(store);
  assert_opens_whole("hosted-killed.db", "hosted");
}

TEST(a_league_is_resumed_and_its_documented_query_still_works) {
  copy_release();
  ASSERT_CONTAINS(run("syrtis tournament --store league.db --seeds 2 --bot champion pegs.json").out,
                  "broken");
  ASSERT_CONTAINS(run("python3 -c 'import sqlite3; print(sqlite3.connect(\"league.db\").execute(\""
                      "SELECT name, sum(cpu_s) FROM results JOIN entries ON id = entry WHERE "
                      "counts GROUP BY name"
                      "\").fetchall())'")
                      .out,
                  "('knuth', 0.");
}

TEST(a_hosted_round_is_resumed_with_its_tokens_and_attempts) {
  copy_release();
  Started host =
      shell_start("env -C %s syrtis host -p 0 --store hosted.db pegs.json", scratch_path("."));
  const char *play = formatted("SYRTIS_TOKEN=$(grep $team hosted-tokens.txt | cut -d' ' -f2) "
                               "syrtis connect --bot champion localhost %d 2>&1",
                               shell_await_port(host));
  ASSERT_CONTAINS(run(formatted("team=Ares; ! %s", play)).out, "no trial left");
  run(formatted("team=Absent; %s", play));
  ASSERT_CONTAINS(run("syrtis standings --trials hosted.db").out, "\"bot\":\"Absent\"");
  ck_assert_int_eq(shell_stop(host, SIGTERM).status, 0);
}
