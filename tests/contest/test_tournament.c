#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/contest/arena.h"

#include <signal.h>
#include <unistd.h>

/* For a bot's script: stops the arena, whose process id is in the file `pid`, and its workers. */
#define STALL(seconds)                                                                             \
  "read -r arena < pid; arena=\"$arena $(pgrep -P $arena)\"; kill -STOP $arena; sleep " seconds    \
  "; kill -CONT $arena"

static const char *standings_of(const char *store) {
  return arena_do("syrtis standings --json %s && syrtis standings --csv %s", store, store).out;
}

TEST(a_score_is_the_total_that_match_gives) {
  arena_write_maps();
  arena_do("syrtis tournament --store s.db --seeds 3 " SMALL_LEAGUE);
  const char *lines =
      arena_do("syrtis match --json --seeds 3 --lockstep --bot simple pegs.json more-pegs.json")
          .out;
  double total = 0;
  for (; *lines; lines = strchr(lines, '\n') + 1)
    total += arena_number(lines, "score");
  ck_assert(total > 0);
  ck_assert_double_eq(arena_number(arena_standing("s.db", "simple"), "score"), total);
  ck_assert_double_eq(arena_number(arena_standing("s.db", "simple"), "trials"), 6);
}

TEST(only_what_is_missing_is_played) {
  arena_write_maps();
  const char *start =
      "syrtis tournament --store s.db --lockstep --seed 1 --bot champion --bot knuth pegs.json";
  ASSERT_CONTAINS(arena_do("%s", start).err, "played 2 trials; 0 were");
  ASSERT_CONTAINS(arena_do("%s", start).err, "played 0 trials; 2 were");
  ASSERT_CONTAINS(arena_do("%s --bot simple", start).err, "played 1 trials; 2 were");
  ASSERT_CONTAINS(arena_do("%s --bot simple more-pegs.json", start).err, "played 3 trials; 3 were");
  ASSERT_CONTAINS(arena_do("%s --bot simple more-pegs.json --seeds 2", start).err,
                  "played 6 trials; 6 were");
  arena_do("syrtis tournament --store whole.db --seeds 2 " SMALL_LEAGUE);
  ck_assert_str_eq(standings_of("s.db"), standings_of("whole.db"));
}

TEST(what_is_no_longer_named_stays_until_it_is_pruned) {
  arena_write_maps();
  arena_do("syrtis tournament --store s.db --seeds 2 " SMALL_LEAGUE);
  const char *whole = standings_of("s.db");
  const char *part = "--lockstep --seed 1 --bot knuth pegs.json";
  ASSERT_CONTAINS(arena_do("syrtis tournament --store s.db %s", part).err, "--prune withdraws");
  ck_assert_str_eq(standings_of("s.db"), whole);
  arena_do("syrtis tournament --store s.db --prune %s && syrtis tournament --store part.db %s",
           part, part);
  ck_assert_str_eq(standings_of("s.db"), standings_of("part.db"));
  ASSERT_CONTAINS(arena_do("syrtis tournament --store s.db --seeds 2 " SMALL_LEAGUE).err,
                  "played 0 ");
  ck_assert_str_eq(standings_of("s.db"), whole);
}

TEST(a_changed_map_is_played_again_and_the_old_results_are_kept) {
  arena_write_maps();
  arena_do("syrtis tournament --store s.db " SMALL_LEAGUE);
  const char *before = standings_of("s.db");
  Finished changed =
      arena_do("sed -i 's/: 3}/: 5}/' pegs.json && syrtis tournament --store s.db " SMALL_LEAGUE);
  ASSERT_CONTAINS(changed.err, "the map \"pegs\" has changed");
  ASSERT_CONTAINS(changed.err, "played 3 trials; 3 were");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "knuth"), "runs"), 8);
  arena_write_maps();
  ASSERT_CONTAINS(arena_do("syrtis tournament --store s.db " SMALL_LEAGUE).err, "played 0 ");
  ck_assert_str_eq(standings_of("s.db"), before);
}

static const char *const changes[][2] = {
    {"echo '#' >> bot.sh", "played 1 "},
    {"echo '#' >> own/helper.sh", "played 1 "},
    {"echo 2 > weights.txt", "played 1 "},
    {"echo new > folder/data", "played 1 "},
    {"tar -cf packed.tar folder bot.sh", "played 1 "},
    {"echo 2 > own/table.txt", "played 1 "},
    {"touch bot.sh folder/run; echo x > notes.txt; echo x > own/out.log", "played 0 "}};

TEST_LOOP(a_changed_entry_is_played_again, COUNT_OF(changes)) {
  arena_write_maps();
  arena_write_driver("bot.sh", "");
  arena_write_driver("folder/run", "");
  arena_write_driver("own/bot.sh", ". own/helper.sh");
  arena_do(
      "echo : > own/helper.sh; echo 1 > weights.txt; echo 1 > own/table.txt; tar -cf packed.tar "
      "folder");
  const char *command =
      "syrtis tournament --store s.db --lockstep --bot './bot.sh --weights=weights.txt' "
      "--bot folder --bot packed.tar --bot own/bot.sh dash.json";
  ASSERT_CONTAINS(arena_do("%s", command).err, "played 4 ");
  ASSERT_CONTAINS(arena_do("%s; %s", changes[_i][0], command).err, changes[_i][1]);
  ck_assert_str_eq(arena_query("s.db", "SELECT count(*) FROM results WHERE failures != ''"), "0");
}

static const char *const other_rules[][2] = {
    {"--speed 100", "clock: lockstep, not speed 100"},
    {"--lockstep --rules 2008", "rover rules: task, not 2008"},
    {"--lockstep --latency 20", "latency: 0, not 20"},
    {"--lockstep --think-time 1", "think-time"},
    {"--lockstep --memory-limit 100", "memory-limit: 2048, not 100"},
    {"--lockstep --no-confine", "confined: yes, not no"},
    {"--lockstep --format heats", "format: league, not heats"}};

TEST_LOOP(other_rules_are_refused, COUNT_OF(other_rules)) {
  arena_write_maps();
  arena_do("syrtis tournament --store s.db --lockstep --rules task --bot field dash.json");
  const char *before = standings_of("s.db");
  Finished refused = arena_run(
      "syrtis tournament --store s.db %s --bot field --bot champion dash.json", other_rules[_i][0]);
  ck_assert_int_eq(refused.status, 1);
  ASSERT_CONTAINS(refused.err, other_rules[_i][1]);
  ck_assert_str_eq(standings_of("s.db"), before);
  arena_do("syrtis tournament --store s.db --lockstep --bot field dash.json");
}

TEST(turn_based_games_have_no_clock_to_disagree_on) {
  arena_write_maps();
  const char *command = "syrtis tournament --store s.db --bot knuth pegs.json";
  ASSERT_CONTAINS(arena_do("%s && %s --lockstep", command, command).err, "played 0 ");
}

TEST(seats_rotate) {
  arena_write_maps();
  arena_do("syrtis tournament --store s.db --bot champion --bot random --bot random noughts.json");
  ck_assert_str_eq(
      arena_query("s.db",
                  "SELECT count(DISTINCT entry || ' ' || opponent) FROM results WHERE seat = 0"),
      "6");
  const char *champion = arena_standing("s.db", "champion");
  ck_assert_double_eq(arena_number(champion, "trials"), 4);
  ck_assert_double_eq(arena_number(champion, "rank"), 1);
}

TEST(maps_with_one_name_are_told_apart) {
  arena_write_maps();
  arena_do("mkdir other && cp more-pegs.json other/pegs.json");
  arena_do("syrtis tournament --store s.db --bot knuth pegs.json other/pegs.json");
  ASSERT_CONTAINS(arena_standing("s.db", "knuth"), "\"pegs (2)\":");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "knuth"), "trials"), 2);
}

TEST(no_two_maps_share_a_name_and_one_named_twice_counts_once) {
  arena_write_maps();
  arena_do("mkdir other && cp more-pegs.json other/pegs.json && sed s/10/9/ pegs.json > 'pegs "
           "(2).json' && ln -s pegs.json link.json");
  arena_do("syrtis tournament --store s.db --bot knuth pegs.json other ./pegs.json 'pegs (2).json' "
           "other/pegs.json link.json five-secrets mastermind/five-secrets");
  ck_assert_str_eq(
      arena_query(
          "s.db",
          "SELECT group_concat(name) FROM (SELECT name FROM maps WHERE counts ORDER BY position)"),
      "pegs,pegs (3),pegs (2),five-secrets");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "knuth"), "trials"), 4);
}

TEST(the_store_holds_the_rules_of_a_recording_that_serves_as_the_map) {
  arena_write_maps();
  arena_do("syrtis match --lockstep --rules 2008 --bot field --record old.jsonl.gz dash.json");
  const char *command = "syrtis tournament --store s.db --lockstep --bot field";
  arena_do("%s --record one.jsonl.gz old.jsonl.gz && test -f one.jsonl.gz", command);
  ASSERT_CONTAINS(arena_do("zcat one.jsonl.gz | head -n 1").out, "\"2008\"");
  ASSERT_CONTAINS(arena_do("syrtis standings --trials s.db").out, "\"rules\":\"2008\"");
  ASSERT_CONTAINS(arena_run("%s dash.json", command).err, "rover rules: 2008, not task");
}

TEST(heats_send_a_share_of_the_field_out) {
  arena_write_maps();
  arena_do("cp dash.json second.json && cp dash.json final.json");
  Text bots = {0};
  /* Each waits one more message before it sets off. */
  arena_write_script("late.sh",
                     "exec 3<>/dev/tcp/$2/$3; n=0\nwhile read -r -d ';' m <&3; do\n"
                     "[[ $m != T* ]] || { ((n++ < $1)) || printf 'a;'; printf 'ok;'; } >&3; done");
  for (int wait = 0; wait < 7; wait++)
    text_format(&bots, "--bot 'w%d=./late.sh %d' ", wait, wait);
  const char *command = formatted("syrtis tournament --store s.db --lockstep --format heats %s "
                                  "dash.json second.json final.json",
                                  bots.data);
  text_free(&bots);
  ASSERT_CONTAINS(arena_do("%s", command).err, "played 13 trials");
  static const int heats[] = {3, 3, 2, 2, 1, 1, 1};
  for (int wait = 0; wait < 7; wait++) {
    const char *standing = arena_standing("s.db", formatted("w%d", wait));
    ck_assert_double_eq(arena_number(standing, "rank"), wait + 1);
    ck_assert_double_eq(arena_number(standing, "heat"), heats[wait]);
  }
  ASSERT_CONTAINS(arena_do("%s", command).err, "played 0 trials");
  /* A late entry ties with the leader, and takes another's place in the final. */
  ASSERT_CONTAINS(arena_do("%s --bot 'new=./late.sh 0'", command).err, "played 3 trials");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "w1"), "heat"), 2);
}

/* -1 while the store cannot be read. */
static long stored_results(const char *store) {
  Finished counted = arena_run("syrtis standings --trials %s > trials && wc -l < trials", store);
  return counted.status ? -1 : strtol(counted.out, NULL, 10);
}

static void grant_turns(int count) {
  arena_do("mkdir -p turns && cd turns && rm -rf ./* && mkdir $(seq %d)", count);
}

/* The entry holds its trial up once it has used the turns that it was granted, so the tournament
 * cannot end before the kill. Each kill comes once the store has grown. */
TEST_LOOP(killing_it_again_and_again_changes_nothing, 2) {
  enum { KILLS = 3 };
  arena_write_maps();
  arena_write_script("entry/bin/install", "cp bin/real bin/run");
  const char *turns = scratch_path("turns");
  arena_write_script("entry/bin/real", formatted("cd %s; until for turn in *; do rmdir $turn && "
                                                 "break; done; do sleep 0.02; done 2>/dev/null\n"
                                                 "exec syrtis-bot --strategy simple \"$@\"",
                                                 turns));
  const char *contest =
      formatted("--seeds 12 --no-confine --start-time 999 --format %s --bot entry " SMALL_LEAGUE,
                _i ? "heats" : "league");
  Random random = random_seeded(1, (uint64_t)_i);
  const char *mark = scratch_path("killed.db");
  for (long kill = 0, stored = 0; kill < KILLS; kill++) {
    grant_turns(random_between(&random, 2, 3));
    Started tournament = arena_start("syrtis tournament --store %s %s", mark, contest);
    while (stored_results(mark) <= stored) {
    }
    ck_assert_int_eq(shell_stop(tournament, SIGKILL).status, 128 + SIGKILL);
    while (arena_count_processes(mark))
      usleep(10000);
    stored = stored_results(mark);
  }
  grant_turns(100);
  arena_do("syrtis tournament --store killed.db %s && syrtis tournament --store calm.db %s",
           contest, contest);
  ck_assert_str_eq(standings_of("killed.db"), standings_of("calm.db"));
}

TEST_LOOP(a_signal_ends_it_without_blaming_a_bot, 2) {
  arena_write_maps();
  arena_write_script("idle.sh",
                     "exec 3<>/dev/tcp/$1/$2; read -r -d ';' <&3; echo > playing; cat <&3");
  Started tournament = arena_start(
      "syrtis tournament --store s.db --lockstep --think-time 999 --no-confine --bot %s dash.json",
      scratch_path("idle.sh"));
  shell_await_text(scratch_path("playing"), "\n");
  Finished stopped = shell_stop(tournament, _i ? SIGTERM : SIGINT);
  ck_assert_int_eq(stopped.status, 1);
  ASSERT_CONTAINS(stopped.err, "the same command resumes");
  ck_assert_str_eq(arena_query("s.db", "SELECT count(*) FROM results"), "0");
  ck_assert_int_eq(arena_count_processes(scratch_path("idle.sh")), 0);
}

TEST(a_trial_that_the_server_delayed_is_played_again) {
  arena_write_maps();
  arena_write_script("bot.sh", "exec 3<>/dev/tcp/$1/$2; read -r -d ';' <&3; read -r -d ';' <&3\n"
                               "[ -e starts ] || { " STALL(
                                   "0.3") "; }\n"
                                          "printf 'a;' >&3; echo started >> starts; cat <&3");
  arena_do("echo $$ > pid; exec syrtis tournament --store s.db --no-confine --speed 4 "
           "--record tapes/ --bot ./bot.sh dash.json");
  ASSERT_CONTAINS(contents_of(scratch_path("starts")), "started\nstarted\n");
  ck_assert_str_eq(arena_query("s.db", "SELECT count(*) FROM results WHERE failures = ''"), "1");
  ck_assert_str_eq(arena_do("ls tapes | wc -l").out, "1\n");
}

TEST(a_trial_that_is_always_delayed_is_marked_and_left_to_the_next_command) {
  arena_write_maps();
  arena_write_script("bot.sh",
                     "exec 3<>/dev/tcp/$1/$2; read -r -d ';' <&3; read -r -d ';' <&3\n" STALL(
                         "0.3") "; echo >> starts");
  const char *command = "echo $$ > pid; exec syrtis tournament --store s.db --no-confine --speed 4 "
                        "--bot ./bot.sh dash.json";
  ASSERT_CONTAINS(arena_do("%s", command).out, "The server kept falling behind");
  ck_assert_str_eq(contents_of(scratch_path("starts")), "\n\n\n");
  ASSERT_CONTAINS(arena_do("%s", command).err, "played 1 trials");
}

TEST(faults_can_be_retried) {
  arena_write_maps();
  arena_write_driver("bot.sh", "test -e .mended || exit 1");
  const char *command =
      "syrtis tournament --store s.db --lockstep --no-confine --bot ./bot.sh --bot field dash.json";
  ASSERT_CONTAINS(arena_do("%s", command).out, "no_start");
  ASSERT_CONTAINS(arena_do("touch .mended; %s", command).err, "played 0 ");
  ASSERT_CONTAINS(arena_do("%s --retry-faults", command).err, "played 1 ");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "./bot.sh"), "successes"), 1);
}

TEST(a_full_disk_stops_it_and_loses_nothing) {
  arena_write_maps();
  arena_write_script("fill.sh", "syrtis tournament --store disk/s.db --seeds 40 " SMALL_LEAGUE "\n"
                                "status=$?; cp disk/s.db* .; exit $status");
  arena_do("syrtis tournament --store small.db " SMALL_LEAGUE);
  Finished full = arena_run("mkdir disk && bwrap --dev-bind / / --size $(($(stat -c %%s small.db) "
                            "+ 50000)) --tmpfs $PWD/disk ./fill.sh");
  ck_assert_int_eq(full.status, 1);
  ASSERT_CONTAINS(full.err, "disk/s.db: database or disk is full");
  ASSERT_CONTAINS(full.err, "played ");
  long played = strtol(strstr(full.err, "played ") + strlen("played "), NULL, 10);
  ck_assert_int_gt(played, 0);
  ASSERT_CONTAINS(arena_do("syrtis tournament --store s.db --seeds 40 " SMALL_LEAGUE).err,
                  formatted("; %ld were stored", played));
  arena_do("syrtis tournament --store calm.db --seeds 40 " SMALL_LEAGUE);
  ck_assert_str_eq(standings_of("s.db"), standings_of("calm.db"));
}

static const struct {
  const char *arguments, *message;
  int status;
} mistakes[] = {
    {"--bot knuth pegs.json", "give --store", 2},
    {"--store s.db pegs.json", "this is a map, not a contest file", 1},
    {"--store s.db --bot knuth", "name entries and maps", 2},
    {"--store s.db --bot knuth missing.json", "missing.json: No such file", 1},
    {"--store s.db --bot missing.tgz pegs.json", "missing.tgz: No such file", 1},
    {"--store s.db --bot Knuth pegs.json", "did you mean \"knuth\"", 2},
    {"--store s.db --bot random noughts.json", "needs two entries", 2},
    {"--store s.db --bot knuth --shard 0/2 pegs.json", "--shard takes I/N", 2},
    {"--store s.db --bot knuth --shard 3/2 pegs.json", "--shard takes I/N", 2},
    {"--store s.db --bot knuth --shard 1 pegs.json", "--shard takes I/N", 2},
    {"--store s.db --bot knuth --shard 1/2 --format heats pegs.json", "only a league", 2},
    {"--store s.db --bot knuth --format cup pegs.json", "league or heats", 2},
    {"--store s.db --bot knuth --cut 0.3 pegs.json", "needs --format heats", 2},
    {"--store s.db --bot knuth --seeds 909091 mastermind:all:1-11", "the limit of 10000000", 2},
    {"--store s.db $(yes -- '-b knuth' | head -n 10001) pegs.json", "the limit of 10000", 2},
    {"--store pegs.json --bot knuth pegs.json", "pegs.json: this is not a results store", 1},
};

TEST_LOOP(a_mistake_is_named_and_leaves_no_store, COUNT_OF(mistakes)) {
  arena_write_maps();
  Finished refused = arena_run("syrtis tournament %s", mistakes[_i].arguments);
  ASSERT_CONTAINS(refused.err, mistakes[_i].message);
  ck_assert_int_eq(refused.status, mistakes[_i].status);
  ck_assert(access(scratch_path("s.db"), F_OK));
  ASSERT_CONTAINS(contents_of(scratch_path("pegs.json")), "mastermind");
}

TEST(a_bot_that_gives_up_on_a_stalled_server_is_not_blamed) {
  arena_write_maps();
  arena_write_driver(
      "bot.sh", "[ -e stalled ] || { exec 3<>/dev/tcp/$1/$2; read -r -d ';' <&3; touch stalled\n"
                "read -r arena < pid; arena=\"$arena $(pgrep -P $arena)\"; kill -STOP $arena; exec "
                "3>&-; sleep 1.3; kill -CONT $arena; exit; }");
  arena_do("echo $$ > pid; exec syrtis tournament --store s.db --no-confine --lockstep --bot "
           "x=./bot.sh dash.json");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "x"), "successes"), 1);
}

TEST(a_contest_may_be_as_large_as_the_limits) {
  arena_write_maps();
  const char *command = "syrtis tournament --store s.db $(yes -- '-b knuth' | head -n 10000) "
                        "--seed 1 --seeds 1000 --shard 1/10000000 pegs.json";
  ASSERT_CONTAINS(arena_do("%s", command).err, "played 1 trials");
  ck_assert_str_eq(
      arena_query(
          "s.db",
          "DELETE FROM seeds WHERE seed > 1; SELECT name FROM entries WHERE name LIKE '%10000'"),
      "knuth-10000");
  ck_assert_str_eq(arena_do("syrtis standings --json s.db | wc -l").out, "10000\n");
  arena_query("s.db", "INSERT INTO entries VALUES (NULL, 'one more', '', 1, 0)");
  ASSERT_CONTAINS(arena_run("syrtis standings s.db").err, "past the limit of 10000 entries");
}
