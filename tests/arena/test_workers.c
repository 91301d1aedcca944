/* The scheduler's worker processes, seen from outside. */
#include "common/base/alloc.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"
#include "tests/support/test.h"

#include <sched.h>

static int cores(void) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

/* Each of the trials' bots notes the cores that it may use. */
static const char *cores_of_bots(const char *options, int trials) {
  const char *notes = scratch_path(formatted("notes %s %d", options, trials));
  return shell_run("syrtis match %s --seeds %d --bot \"grep Cpus_allowed: /proc/self/status >> "
                   "'%s' #\" %s >/dev/null; "
                   "sort -u '%s'",
                   options, trials, notes, dash_map(), notes)
      .out;
}

TEST(in_lockstep_each_worker_keeps_its_bots_to_its_own_cores) {
  const char *all = shell_run("grep Cpus_allowed: /proc/self/status").out;
  int kinds = 0;
  for (const char *letter = cores_of_bots("--lockstep", cores()); *letter; letter++)
    kinds += *letter == '\n';
  ck_assert_int_eq(kinds, cores());
  ck_assert_str_eq(cores_of_bots("--lockstep", 1), all);
  ck_assert_str_eq(cores_of_bots("--speed 2", cores()), all);
}

TEST(a_worker_that_is_killed_fails_the_command_and_blames_no_bot) {
  const char *mark = scratch_path("mark");
  Started match = shell_start(
      "syrtis match --no-deadlines --json --bot 'echo $$ started > %s; exec sleep 600 #' %s", mark,
      dash_map());
  shell_await_text(mark, "started");
  shell_run("kill -KILL $(pgrep -P %d -x syrtis-worker)", match.pid);
  Finished finished = shell_wait(match);
  ck_assert_int_eq(finished.status, 1);
  ASSERT_CONTAINS(finished.err, "a worker process was killed");
  ck_assert_str_eq(finished.out, "");
  ck_assert_int_eq(
      shell_run("read pid _ < %s; while kill -0 $pid; do sleep 0.01; done", mark).status, 0);
}

/* More maps than a worker keeps, each with a file of its own. */
TEST(every_job_gets_its_own_map) {
  Text operands = {0};
  Text expected = {0};
  for (int i = 0; i < 12; i++) {
    scratch_file(formatted("words-%d", i), formatted("aa\nab\nb%c\nbb\n", 'c' + i));
    text_format(&operands, " %s",
                scratch_file(formatted("m%d.json", i),
                             formatted("{\"game\":\"ladders\",\"words\":\"words-%d\",\"puzzles\":[{"
                                       "\"from\":\"aa\",\"to\":\"b%c\"}]}",
                                       i, 'c' + i)));
    text_format(&expected, "\"to\":0,\"prompt\":true,\"text\":\"T 0 aa b%c\n", 'c' + i);
  }
  const char *tapes = scratch_path("tapes");
  Finished played = shell_run("syrtis match --jobs 3 --bot champion --record %s%s >&2 && syrtis "
                              "replay --verify %s/* >&2 && "
                              "zcat %s/* | grep -o '\"to\":0,\"prompt\":true,\"text\":\"T 0 aa b.'",
                              tapes, operands.data, tapes, tapes);
  ck_assert_msg(!strcmp(played.out, expected.data), "%s%s", played.out, played.err);
  text_free(&operands);
  text_free(&expected);
}

TEST(a_trial_in_which_neither_bot_starts_verifies) {
  const char *tapes = scratch_path("tapes");
  Finished finished = shell_run(
      "syrtis match --record %s --bot false --bot false standard && syrtis replay --verify %s/*",
      tapes, tapes);
  ck_assert_msg(!finished.status, "%s", finished.err);
}

TEST(the_recording_of_an_entry_that_cannot_be_installed_verifies) {
  Finished finished = shell_run(
      "cd %s && mkdir empty && syrtis tournament --store s.db --record tapes/ --bot e=empty %s && "
      "syrtis replay --verify tapes/*",
      scratch_path("."), dash_map());
  ck_assert_msg(!finished.status, "%s", finished.err);
  ASSERT_CONTAINS(finished.out, "not_installed");
}

TEST(view_at_asks_bots_to_draw) {
  Finished finished =
      shell_run("syrtis match --view-at 0 --bot 'b=echo draw=$SYRTIS_DRAW #' %s", dash_map());
  ASSERT_CONTAINS(finished.err, "| draw=1");
}

static const char *const rally_faults[] = {"read -r -d T <&3", "yes 'D x;' >&3",
                                           "printf 'x;ok;' >&3; cat <&3", "while :; do :; done"};

TEST_LOOP(faults_of_seats_that_move_at_once_are_alike_and_verify, COUNT_OF(rally_faults)) {
  const char *bot =
      scratch_file("bot.sh", formatted("exec 3<>/dev/tcp/$1/$2; %s", rally_faults[_i]));
  const char *tapes = scratch_path("tapes");
  Finished finished = shell_run(
      "syrtis match --lockstep --json --think-time 0.1 --record %s --bot 'a=bash %s' --bot 'b=bash "
      "%s' "
      "--bot novice rally:open:1 | grep -v '\"bot\":\"novice' | grep -c '\"score\":2,\"bot_cpu' && "
      "syrtis replay --verify %s/* >&2",
      tapes, bot, bot, tapes);
  ck_assert_msg(!finished.status, "%s", finished.err);
  ck_assert_str_eq(finished.out, "8\n");
}
