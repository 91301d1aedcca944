#include "tests/contest/arena.h"

#include <stdlib.h>
#include <unistd.h>

/* Without a seed, and so with a secret one. */
#define SECRET_LEAGUE "--lockstep --bot champion --bot knuth --bot simple pegs.json more-pegs.json"
#define CONTEST "--seeds 3 --bot again=champion " SMALL_LEAGUE " noughts.json"

static const char *report_of(const char *store) {
  return arena_do("syrtis standings --json %s && syrtis standings --html %s", store, store).out;
}

/* Only champion plays tic-tac-toe as well as Mastermind, so the others also make faults. */
TEST(merged_shards_give_the_standings_of_the_whole) {
  arena_write_maps();
  arena_do("syrtis tournament --store whole.db " CONTEST);
  for (int shard = 1; shard <= 4; shard++)
    ASSERT_CONTAINS(
        arena_do("syrtis tournament --store part%d.db --shard %d/4 " CONTEST, shard, shard).err,
        "played 15 trials");
  ASSERT_CONTAINS(
      arena_do("syrtis merge --store a.db part1.db part2.db && syrtis standings a.db").out,
      "Unfinished");
  arena_do("syrtis merge --store a.db part?.db && syrtis merge --store b.db part4.db part3.db "
           "part2.db part1.db part1.db");
  const char *expected = arena_do("syrtis standings --csv whole.db | cut -d, -f1-13").out;
  ck_assert_str_eq(arena_do("syrtis standings --csv a.db | cut -d, -f1-13").out, expected);
  ck_assert_str_eq(report_of("a.db"), report_of("b.db"));
  ASSERT_CONTAINS(arena_do("syrtis merge --store a.db part?.db a.db b.db").err, "added 0 results");
  ASSERT_CONTAINS(arena_do("syrtis tournament --store a.db " CONTEST).err, "played 0 trials");
}

TEST(shards_agree_whatever_the_order_of_their_arguments) {
  arena_write_maps();
  arena_do("syrtis tournament --store 1.db --shard 1/2 " SECRET_LEAGUE);
  arena_do("syrtis tournament --store 2.db --shard 2/2 --lockstep --bot simple --bot champion "
           "--bot knuth more-pegs.json pegs.json");
  arena_do("syrtis merge --store all.db 1.db 2.db");
  ck_assert_str_eq(arena_query("all.db", "SELECT count(*) FROM results"), "6");
}

TEST(stores_that_disagree_are_refused_whole) {
  arena_write_maps();
  arena_do(
      "syrtis tournament --seed 1 --store a.db --bot x=knuth pegs.json && "
      "syrtis tournament --seed 1 --store entry.db --bot x=simple pegs.json && "
      "syrtis tournament --seed 1 --store rules.db --bot y=simple --latency 5 pegs.json && "
      "syrtis tournament --seed 1 --store fine.db --bot y=simple pegs.json && cp more-pegs.json "
      "pegs.json && "
      "syrtis tournament --seed 1 --store map.db --bot x=knuth pegs.json");
  const char *before = report_of("a.db");
  static const char *const cases[][2] = {{"entry.db", "the entry \"x\" differs"},
                                         {"map.db", "the map \"pegs\" differs"},
                                         {"rules.db", "cannot merge rules.db"},
                                         {"missing.db", "missing.db: No such file"},
                                         {"pegs.json", "not a results store"}};
  for (int i = 0; i < 5; i++) {
    Finished refused = arena_run("syrtis merge --store a.db fine.db %s", cases[i][0]);
    ck_assert_int_eq(refused.status, 1);
    ASSERT_CONTAINS(refused.err, cases[i][1]);
    ck_assert_str_eq(report_of("a.db"), before);
    ck_assert_int_eq(arena_run("syrtis merge --store new.db a.db %s", cases[i][0]).status, 1);
    ck_assert(access(scratch_path("new.db"), F_OK));
  }
}

TEST(a_changed_entry_comes_through_a_merge_from_either_side) {
  arena_write_maps();
  arena_do("syrtis tournament --store new.db --bot x=knuth pegs.json && cp new.db old.db && cp "
           "new.db out.db && "
           "syrtis tournament --store new.db --bot x=simple pegs.json");
  const char *expected = report_of("new.db");
  arena_do("syrtis merge --store out.db new.db && syrtis merge --store new.db old.db");
  ck_assert_str_eq(report_of("out.db"), expected);
  ck_assert_str_eq(report_of("new.db"), expected);
}

TEST(a_merge_onto_a_full_disk_leaves_the_store_as_it_was) {
  arena_write_maps();
  arena_do("syrtis tournament --store a.db --bot knuth pegs.json && cp a.db large.db");
  arena_query("large.db",
              "UPDATE trials SET attempt = 1; UPDATE seats SET log = hex(zeroblob(500000))");
  const char *before = report_of("a.db");
  arena_write_script("fill.sh", "cp a.db disk; syrtis merge --store disk/a.db large.db\n"
                                "status=$?; cp disk/a.db* .; exit $status");
  Finished full =
      arena_run("mkdir disk && bwrap --dev-bind / / --size 200000 --tmpfs $PWD/disk ./fill.sh");
  ck_assert_int_eq(full.status, 1);
  ASSERT_CONTAINS(full.err, "disk/a.db: database or disk is full");
  ck_assert_str_eq(report_of("a.db"), before);
  ASSERT_CONTAINS(arena_do("syrtis merge --store a.db large.db").err, "added 1 results");
}

/* A store with the same secret seed, and nothing else. */
static const char *store_with_seed_of(const char *store) {
  arena_do("syrtis tournament --store whole.db --draw-seed --bot simple pegs.json");
  arena_query("whole.db",
              formatted("UPDATE settings SET value = '%s'",
                        arena_query(store, "SELECT value FROM settings WHERE name = 'seed key'")));
  return "whole.db";
}

TEST(gnu_parallel_plays_the_shards_and_resumes) {
  arena_write_maps();
  const char *script = formatted("HOME=$PWD PARALLEL='--jobs 2' %s",
                                 (char *)keep(realpath("scripts/syrtis-parallel", NULL)));
  const char *contest = "--seeds 2 --bot 'odd {} name; $x=knuth' " SECRET_LEAGUE;
  arena_do("%s 3 'a b.db' %s", script, contest);
  Finished added = arena_do("%s 2 'a b.db' %s --bot late=simple", script, contest);
  ASSERT_CONTAINS(added.err, "added 4 results");
  ck_assert_str_eq(added.out, arena_do("syrtis tournament --store %s %s --bot late=simple",
                                       store_with_seed_of("a b.db"), contest)
                                  .out);
}

/* A stand-in for sbatch runs each job at once, from a copy of the script, as Slurm does. */
TEST(the_slurm_script_plays_the_shards_and_resumes) {
  arena_write_maps();
  arena_write_script("slurm/sbatch", "tasks=1\n"
                                     "while [[ $1 == --* ]]; do\n"
                                     "  [[ $1 != --array ]] || tasks=${2#1-}\n"
                                     "  [[ $1 == --parsable ]] || shift; shift\n"
                                     "done\n"
                                     "cp \"$1\" slurm/job; shift\n"
                                     "for task in $(seq $tasks); do\n"
                                     "  SLURM_ARRAY_TASK_ID=$task slurm/job \"$@\" >&2 || exit 1\n"
                                     "done; echo 7");
  const char *script =
      formatted("PATH=$PWD/slurm:$PATH %s", (char *)keep(realpath("scripts/syrtis-slurm", NULL)));
  arena_do("%s 3 'a b.db' " SECRET_LEAGUE, script);
  ASSERT_CONTAINS(arena_do("%s 2 'a b.db' --bot 'too late=simple' " SECRET_LEAGUE, script).err,
                  "added 2 results");
  ck_assert_str_eq(arena_do("syrtis standings 'a b.db'").out,
                   arena_do("syrtis tournament --store %s --bot 'too late=simple' " SECRET_LEAGUE,
                            store_with_seed_of("a b.db"))
                       .out);
}

TEST(shards_and_readers_may_use_one_store_at_once) {
  arena_write_maps();
  Started shards[4];
  for (int i = 0; i < 4; i++)
    shards[i] =
        arena_start("syrtis tournament --store s.db --shard %d/4 --seeds 4 " SECRET_LEAGUE, i + 1);
  for (int i = 0; i < 4; i++) {
    Finished finished = shell_wait(shards[i]);
    ck_assert_msg(!finished.status, "%s", finished.err);
    arena_do("syrtis standings s.db");
  }
  ck_assert_str_eq(arena_query("s.db", "SELECT count(*) FROM results"), "24");
}
