#include "common/base/alloc.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"
#include "tests/support/test.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define CONNECT "exec 3<>/dev/tcp/$1/$2; "
#define DASH                                                                                       \
  CONNECT "printf 'a;' >&3; for i in {0..10}; do printf 'ok;' >&3; done; cat <&3 >/dev/null"

static Finished match(const char *options, const char *script) {
  Finished finished = shell_run("syrtis match --lockstep --json %s --bot 'b=bash %s' %s", options,
                                scratch_file("bot.sh", script), dash_map());
  ck_assert_int_eq(finished.status, 0);
  return finished;
}

TEST(json_has_the_contracts_keys_and_nothing_of_the_bots_output) {
  const char *out = match("", "echo chatter; " DASH).out;
  const char *start = "{\"game\":\"rover\",\"map\":\"dash\",\"bot\":\"b\",\"seed\":\"1\","
                      "\"rules\":\"task\",\"score\":" DASH_SCORE ",\"bot_cpu_s\":";
  ck_assert_msg(!strncmp(out, start, strlen(start)), "%s", out);
  ck_assert_str_eq(strstr(out, "\"runs\""),
                   "\"runs\":[{\"outcome\":\"home\",\"success\":true,\"time_ms\":" DASH_SCORE
                   ",\"score\":" DASH_SCORE "}]}\n");
}

TEST(results_do_not_depend_on_jobs) {
  const char *command = "syrtis match --lockstep --json --seeds 2 --jobs %d --bot field --bot field"
                        " rover:swarm:1 rover:open:1 | sed 's/\"bot_cpu_s\":[0-9.]*//'";
  const char *alone = shell_run(command, 1).out;
  ASSERT_CONTAINS(alone, "\"map\":\"rover-open-1\",\"bot\":\"field-2\",\"seed\":\"2\"");
  ck_assert_str_eq(shell_run(command, 5).out, alone);
}

/* A recording holds every message, both ways. */
static const char *checksums_of_recordings(int jobs) {
  const char *folder = scratch_path(formatted("jobs-%d", jobs));
  return shell_run("syrtis match --lockstep --seeds 2 --jobs %d --record %s/ --bot field "
                   "rover:swarm:1 rover:open:1 >/dev/null && "
                   "cd %s && for file in *; do echo $file $(gzip -dc $file | cksum); done",
                   jobs, folder, folder)
      .out;
}

TEST(the_bytes_do_not_depend_on_jobs) {
  const char *alone = checksums_of_recordings(1);
  int recordings = 0;
  for (const char *letter = alone; *letter; letter++)
    recordings += *letter == '\n';
  ck_assert_int_eq(recordings, 4);
  ck_assert_str_eq(checksums_of_recordings(4), alone);
}

TEST(two_seats_are_played_both_ways_round) {
  const char *out = shell_run("syrtis match --json --bot champion --bot random standard").out;
  ASSERT_CONTAINS(out, "\"seat\":0,\"opponents\":[\"random\"]");
  ASSERT_CONTAINS(out, "\"seat\":1,\"opponents\":[\"random\"]");
}

TEST(where_no_bot_starts_none_wins) {
  const char *out = shell_run("syrtis match --json --bot false --bot false standard").out;
  ASSERT_CONTAINS(out, "no_start");
  ck_assert_ptr_null(strstr(out, "\"score\":0"));
}

static const char *const failures[][3] = {
    {"", "exit 3", "the bot never connected: it exited with status 3"},
    {"", CONNECT "kill -SEGV $$", "the bot disconnected: it was killed by signal 11"},
    {"--start-time 0.2", "sleep 100", "did not connect within 0.2 s"},
    {"--think-time 0.1", CONNECT "while :; do :; done", "thinking limit of 0.1 s of CPU time"},
    {"--output-limit 1", "yes >&2", "used more than the limit of 1 MB of output"},
    {"--process-limit 5", "for i in {1..8}; do sleep 100 & done; wait", "limit of 5 processes"},
    {"--memory-limit 30", "head -c 60M /dev/zero | tail | sleep 100", "limit of 30 MB of memory"},
    {"--cpu-limit 0.2", "while :; do :; done", "limit of 0.2 s of CPU time"},
};

TEST_LOOP(a_failing_bot_gets_the_worst_score_and_a_reason, COUNT_OF(failures)) {
  Finished finished = match(failures[_i][0], failures[_i][1]);
  ASSERT_CONTAINS(finished.out, "\"score\":7000");
  ASSERT_CONTAINS(finished.out, failures[_i][2]);
}

TEST(the_end_of_a_failing_bots_log_is_shown_and_kept) {
  Finished finished = match(formatted("--logs %s", scratch_path("logs")), "seq 99999 >&2; exit 1");
  ASSERT_CONTAINS(finished.err, "  | 99998\n  | 99999\n");
  ck_assert_uint_lt(strlen(finished.err), 1000);
  ck_assert_uint_eq(strlen(contents_of(*paths_matching(scratch_path("logs/*")))), 64 << 10);
}

TEST(one_switch_lifts_every_deadline) {
  const char *slow = "sleep 0.2; " CONNECT "sleep 0.2; printf 'x;ok;' >&3; cat <&3";
  ASSERT_CONTAINS(match("--no-deadlines --start-time 0.01 --think-time 0.01", slow).out, "illegal");
}

/* 0 lets the match end by itself. */
static const int endings[] = {0, SIGINT, SIGTERM, SIGHUP, SIGKILL};

TEST_LOOP(no_process_is_left_behind, COUNT_OF(endings)) {
  const char *pids = scratch_path("pids");
  const char *script =
      formatted("trap '' INT TERM HUP; (setsid sleep 300 & echo $! $$ end >%s); %s", pids,
                endings[_i] ? CONNECT "sleep 300" : DASH "; sleep 300");
  Started started = shell_start("env --default-signal syrtis match --lockstep --bot 'bash %s' %s",
                                scratch_file("bot.sh", script), dash_map());
  shell_await_text(pids, "end");
  Finished finished = shell_stop(started, endings[_i]);
  ck_assert_int_eq(finished.status, endings[_i] == SIGKILL ? 128 + SIGKILL : endings[_i] != 0);
  Span rest = span_of(contents_of(pids));
  for (int64_t pid = 0; span_integer(&rest, &pid);) {
    /* A killed arena cannot wait for its keepers. */
    for (int tries = 0; endings[_i] == SIGKILL && tries < 3000 && !kill((pid_t)pid, 0); tries++)
      usleep(10000);
    ck_assert_int_eq(kill((pid_t)pid, 0), -1);
  }
}

static const char *const specs[][2] = {
    {"field", "field"},
    {"old=./bot --depth=3", "old"},
    {"./bot --depth=3", "./bot --depth=3"},
    {"env A=1 ./bot", "env A=1 ./bot"},
    {"Team Rocket=python3 bot.py", "Team Rocket"},
    {"=1+1 <b>x</b>=field", "=1+1 <b>x</b>"},
    {"./bot --strategy=field", "./bot --strategy=field"},
};

TEST_LOOP(a_label_is_told_from_a_commands_own_equals_sign, COUNT_OF(specs)) {
  Finished finished =
      shell_run("syrtis match --lockstep --json --bot '%s' %s", specs[_i][0], dash_map());
  Text label = {0};
  text_add_json_string(&label, span_of(specs[_i][1]));
  ASSERT_CONTAINS(finished.out, formatted("\"bot\":%s,", (char *)keep(label.data)));
}
