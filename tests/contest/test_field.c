#include "common/base/alloc.h"
#include "server/process/entries/tree.h"
#include "server/support/paths.h"
#include "tests/contest/arena.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define CONNECT "exec 3<>/dev/tcp/$1/$2; "

/* Each is bounded by itself, should the arena fail to stop it. NAP is a process to look for. */
static const struct {
  const char *name, *run, *install, *outcome, *reason;
} villains[] = {
    {"crashes", CONNECT "read -r -d ';' <&3; kill -SEGV $$", NULL, "disconnected", "signal 11"},
    {"exits", "exit 3", NULL, "no_start", "status 3"},
    {"hangs", CONNECT "$NAP", NULL, "too_slow", "thinking limit"},
    {"never-connects", "$NAP", NULL, "no_start", "did not connect within"},
    {"ignores-signals", "trap '' TERM HUP INT; " CONNECT "setsid $NAP & $NAP", NULL, "too_slow",
     "thinking limit"},
    {"forks", "for i in {1..60}; do setsid $NAP & done; wait", NULL, "limit", "30 processes"},
    {"eats-memory", "head -c 120M /dev/zero | tail -c 120M | $NAP", NULL, "limit",
     "80 MB of memory"},
    {"spins", "while ((SECONDS < 60)); do :; done", NULL, "limit", "s of CPU time"},
    {"floods-stderr", "head -c 20M /dev/zero >&2; $NAP", NULL, "limit", "2 MB of output"},
    {"fills-tmp", "for i in 1 2 3 4; do head -c 1M /dev/zero > /tmp/$i || exit 9; done", NULL,
     "no_start", "status 9"},
    {"floods-server", CONNECT "head -c 5M /dev/zero | tr '\\0' a >&3; $NAP", NULL, "flood",
     "flood"},
    {"talks-nonsense", CONNECT "printf 'fly;ok;' >&3; cat <&3", NULL, "illegal", "fly"},
    {"reads-the-map", "cat $HERE/dash.json || exit 7", NULL, "no_start", "status 7"},
    {"install-fails", "", "echo no compiler; exit 4", "not_installed", "status 4: no compiler"},
    {"install-hangs", "", "setsid $NAP & $NAP", "not_installed", "--install-time"},
    {"install-escapes", "", "echo > $HERE/escaped; echo > ../escaped", "not_installed",
     "Read-only"},
    {"has-no-run", NULL, "true", "not_installed", "no bin/run"},
};

static const char *const archives[][3] = {
    {"climbs", "tar -czPf field/climbs.tgz --transform 's|bait|../../escaped|' icfp08 bait",
     "reaches outside its folder"},
    {"absolute", "tar -czPf field/absolute.tgz --transform \"s|bait|$PWD/escaped|\" icfp08 bait",
     "reaches outside its folder"},
    {"linked",
     "ln -s $PWD door && tar -czf field/linked.tgz --transform 's|bait|door/escaped|' icfp08 door "
     "bait",
     "reaches outside its folder"},
    {"is-a-link",
     "mkdir l && ln -s $PWD/icfp08 l/icfp08 && tar -C l -czf field/is-a-link.tgz icfp08",
     "no bin/run"},
    {"damaged", "tar -cz icfp08 | head -c 100 > field/damaged.tgz", "cannot be unpacked"},
};

TEST(fifty_entries_finish_with_each_fault_named_and_no_process_left) {
  arena_write_maps();
  const char *nap = formatted("60.%d", getpid());
  const char *prelude = formatted("NAP='sleep %s' HERE=%s", nap, scratch_path("."));
  for (size_t i = 0; i < COUNT_OF(villains); i++) {
    if (villains[i].run)
      arena_write_script(formatted("field/%s/bin/run", villains[i].name),
                         formatted("%s\n%s", prelude, villains[i].run));
    if (villains[i].install)
      arena_write_script(formatted("field/%s/bin/install", villains[i].name),
                         formatted("%s\n%s", prelude, villains[i].install));
  }
  arena_write_driver("icfp08/bin/run", "");
  for (size_t i = 0; i < COUNT_OF(archives); i++)
    arena_do("echo > bait && %s", archives[i][1]);
  size_t honest = 50 - COUNT_OF(villains) - COUNT_OF(archives);
  arena_do("for i in $(seq %zu); do tar -czf field/honest$i.tgz icfp08; done", honest - 1);
  arena_write_driver("field/leaves-a-child/run", formatted("setsid sleep %s &", nap));

  /* The waits are long enough for a loaded machine, and pass side by side. */
  arena_do("syrtis tournament --store s.db --lockstep --jobs 5 --entries field --start-time 12 "
           "--think-time 6 --install-time 6 "
           "--cpu-limit 0.6 --memory-limit 80 --process-limit 30 --output-limit 2 --max-delay "
           "60000 dash.json");
  ck_assert_int_eq(arena_count_processes(nap), 0);
  ck_assert_int_eq(arena_count_processes(scratch_path("s.db")), 0);
  ck_assert_str_eq(arena_do("find . -name 'escaped*'").out, "");
  for (size_t i = 0; i < COUNT_OF(villains); i++) {
    const char *standing = arena_standing("s.db", villains[i].name);
    ASSERT_CONTAINS(standing, formatted("\"failures\":{\"%s\":1}", villains[i].outcome));
    ASSERT_CONTAINS(strstr(standing, "\"reason\""), villains[i].reason);
  }
  for (size_t i = 0; i < COUNT_OF(archives); i++)
    ASSERT_CONTAINS(arena_standing("s.db", archives[i][0]), archives[i][2]);
  ck_assert_str_eq(
      arena_query(
          "s.db",
          "SELECT count(*) || ' ' || count(DISTINCT score) FROM results WHERE failures = ''"),
      formatted("%zu 1", honest));
}

TEST(an_entry_may_be_as_large_as_the_limit_and_no_larger) {
  const char *file = scratch_file("entry/run", "");
  off_t limit = (off_t)ENTRY_SIZE_LIMIT_MB << 20;
  ck_assert(!truncate(file, limit));
  ck_assert(!tree_is_too_large(scratch_path("entry")));
  ck_assert(!truncate(file, limit + 1));
  arena_write_maps();
  arena_write_script("grower/install", "for i in 1 2 3 4 5; do truncate -s 250M $i; done");
  arena_do("syrtis tournament --store s.db --bot entry --bot grower pegs.json");
  ASSERT_CONTAINS(arena_standing("s.db", "entry"), "its folder is past the limit of 1024 MB");
  ASSERT_CONTAINS(arena_standing("s.db", "grower"),
                  "its install step went past the limit of 1024 MB");
}

TEST(an_entry_that_cannot_play_gives_its_opponent_a_walkover) {
  arena_write_maps();
  arena_do("mkdir a z && syrtis tournament --store s.db --bot a --bot random --bot z noughts.json");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "random"), "score"), 0);
  ASSERT_CONTAINS(arena_standing("s.db", "a"), "\"score\":8,");
  ASSERT_CONTAINS(arena_standing("s.db", "z"), "{\"not_installed\":4}");
}

/* In memory, where so many files are quick to make. */
TEST(an_entry_may_have_as_many_files_as_the_limit_and_no_more) {
  char folder[] = "/dev/shm/syrtis-XXXXXX";
  ck_assert(mkdtemp(folder));
  bool refused_early = false;
  for (int count = 0; count <= ENTRY_FILE_LIMIT; count++) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d", folder, count);
    refused_early |= count == ENTRY_FILE_LIMIT && tree_is_too_large(folder);
    mknod(path, S_IFREG, 0);
  }
  bool refused = tree_is_too_large(folder);
  path_remove(folder);
  ck_assert(refused && !refused_early);
}

TEST(submissions_play_as_people_really_send_them) {
  arena_write_maps();
  arena_write_driver("field/windows/bin/real", "");
  arena_write_script("field/windows/bin/install", "chmod +x bin/real");
  arena_write_script("field/windows/bin/run", "exec bin/real \"$@\"");
  arena_write_driver("field/logger/run", "echo > logs/today || exit 1");
  arena_write_driver("field/with-data/run", "");
  arena_write_driver("team/run", "");
  arena_do("sed -i 's/$/\\r/' field/windows/bin/run field/windows/bin/install && "
           "chmod 644 field/windows/bin/* && mkdir field/logger/logs field/sent field/__MACOSX && "
           "tar -czf field/sent/final.tar.gz team && tar -cf field/with-data/data.tar dash.json");
  arena_do("syrtis tournament --store s.db --lockstep --entries field dash.json");
  ck_assert_str_eq(arena_query("s.db", "SELECT count(*) || ' ' || sum(failures = '') FROM results"),
                   "4 4");
}

/* Root reads everything, unless it gives up that right. */
TEST(an_unreadable_file_stops_only_its_own_entry) {
  arena_write_maps();
  arena_write_driver("locked/run", "");
  arena_do("chmod 0 locked/run && %s syrtis tournament --store s.db --lockstep --no-confine "
           "--bot locked --bot field dash.json",
           geteuid() ? "" : "setpriv --bounding-set -dac_override,-dac_read_search");
  ASSERT_CONTAINS(arena_standing("s.db", "locked"), "its file \\\"run\\\" cannot be read");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "field"), "successes"), 1);
}

TEST(a_broken_entry_is_told_by_its_first_error_and_only_twice) {
  arena_write_maps();
  arena_write_script("typo/install",
                     "echo cc; echo 'a.c:1: error: x'; echo 'make: failed'; exit 2");
  const char *news =
      arena_do("syrtis tournament --store s.db --seeds 5 --bot typo pegs.json 2>&1 >/dev/null | "
               "grep -c '^typo on .*a.c:1: error: x'")
          .out;
  ck_assert_str_eq(news, "2\n");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "typo"), "faults"), 5);
}
