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

/* Each time that the bot is started, it waits for the test, until the file `go` is there. */
static Started start_with_waiting_bot(const char *arguments) {
  scratch_file("bot.sh", "[ -e go ] && exec syrtis-bot \"$@\"\n"
                         "exec 3<>/dev/tcp/$1/$2; read -r -d T <&3\n"
                         "echo $$ >> pids; echo start $(wc -l < pids). >> starts; exec sleep 600");
  scratch_file("starts", "");
  return shell_start("env -C %s syrtis %s --lockstep --seed 1 --think-time 600 --json --jobs 1 "
                     "--record tapes/ --bot 'b=bash bot.sh' %s",
                     scratch_path("."), arguments, dash_map());
}

static void kill_worker(Started arena, int start) {
  shell_await_text(scratch_path("starts"), formatted("start %d.", start));
  ck_assert(!shell_run("kill -KILL $(pgrep -P %d -x syrtis-worker)", arena.pid).status);
}

static void await_end_of_bots(void) {
  shell_run("for pid in $(cat %s); do while kill -0 $pid; do sleep 0.01; done; done",
            scratch_path("pids"));
}

static const char *const commands[] = {"match", "tournament --no-confine --store s.db"};

TEST_LOOP(the_trial_of_a_killed_worker_is_played_again, COUNT_OF(commands)) {
  Started arena = start_with_waiting_bot(commands[_i]);
  kill_worker(arena, 1);
  shell_await_text(scratch_path("starts"), "start 2.");
  scratch_file("go", "");
  kill_worker(arena, 2);
  Finished finished = shell_wait(arena);
  ck_assert_msg(!finished.status, "%s", finished.err);
  ASSERT_CONTAINS(finished.err, "trials to play again: 1");
  ASSERT_CONTAINS(finished.out, _i ? "\"successes\":1,\"faults\":0" : "\"outcome\":\"home\"");
  Finished tapes =
      shell_run("cd %s && syrtis replay --verify * >&2 && ls | cut -c-5", scratch_path("tapes"));
  ck_assert_str_eq(tapes.out, "0001-\n");
  await_end_of_bots();
}

TEST(a_worker_that_keeps_being_killed_fails_the_command_and_blames_no_bot) {
  Started match = start_with_waiting_bot("match");
  for (int start = 1; start <= 5; start++)
    kill_worker(match, start);
  Finished finished = shell_wait(match);
  ck_assert_int_eq(finished.status, 1);
  ASSERT_CONTAINS(finished.err, "a worker process was killed, or crashed, 5 times in a row");
  ck_assert_str_eq(finished.out, "");
  await_end_of_bots();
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
