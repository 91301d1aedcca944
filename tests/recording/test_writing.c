#include "common/base/alloc.h"
#include "server/referee/recording/format.h"
#include "server/referee/recording/transcript.h"
#include "tests/recording/support.h"
#include "tests/support/peer.h"

#include <signal.h>
#include <unistd.h>

#define DASH "--lockstep --json --bot field tests/recording/dash.json"

static const char *score_in(const char *json) {
  const char *score = strstr(json, "\"score\"");
  ck_assert_ptr_nonnull(score);
  return formatted("%.*s", (int)strcspn(score, ","), score);
}

TEST(an_earlier_recording_is_kept) {
  const char *first = lines_of(recorded("race.jsonl.gz", "--seed 1 " DASH));
  const char *second = lines_of(recorded("race.jsonl.gz", "--seed 2 " DASH));
  Finished third =
      shell_run("syrtis match --seed 3 --record %s " DASH, scratch_path("race.jsonl.gz"));
  ASSERT_CONTAINS(third.err, "is kept as ");
  ck_assert(!strcmp(lines_of(scratch_path("race.old1.jsonl.gz")), first));
  ck_assert(!strcmp(lines_of(scratch_path("race.old2.jsonl.gz")), second));
  ASSERT_CONTAINS(lines_of(scratch_path("race.jsonl.gz")), "\"seed\":\"3\"");
}

TEST_LOOP(another_file_is_never_written_over, 3) {
  static const char *const cases[][2] = {{"match --record %s " DASH, "is no recording"},
                                         {"match --seeds 2 --record %s " DASH, "need a folder"},
                                         {"match --record %s/x " DASH, "cannot record"}};
  const char *path = scratch_file("notes.txt", "precious");
  Finished match = shell_run("syrtis %s", formatted(cases[_i][0], path));
  ck_assert_int_eq(match.status, 1);
  ASSERT_CONTAINS(match.err, cases[_i][1]);
  ck_assert_str_eq(match.out, "");
  ck_assert_str_eq(contents_of(path), "precious");
}

TEST(an_export_never_replaces_a_recording) {
  const char *path = recorded_rover();
  ck_assert_int_eq(shell_run("syrtis view -o %s %s", path, path).status, 1);
  ck_assert_int_eq(shell_run("syrtis replay --verify %s", path).status, 0);
}

TEST(a_folder_numbers_its_trials_on) {
  const char *folder = recorded("new/deep", "--seeds 2 -j 1 " DASH);
  recorded("new/deep", "--lockstep --bot 'a b=field' tests/recording/dash.json");
  ck_assert_str_eq(shell_run("ls %s", folder).out, "0001-dash-field-seed1.jsonl.gz\n"
                                                   "0002-dash-field-seed2.jsonl.gz\n"
                                                   "0003-dash-a_b-seed1.jsonl.gz\n");
}

/* The disk is full from the start, or fills up part of the way. */
TEST_LOOP(a_full_disk_fails_the_command_but_not_the_trial, 2) {
  Finished match =
      _i ? shell_run("ulimit -f 6; syrtis match --record %s " DASH, scratch_path("trial.gz"))
         : shell_run("syrtis match --record /dev/full " DASH);
  ck_assert_int_eq(match.status, 1);
  ASSERT_CONTAINS(match.err, "cannot write the recording");
  ASSERT_CONTAINS(match.err, _i ? "File too large" : "No space left on device");
  ck_assert_str_eq(score_in(match.out), score_in(shell_run("syrtis match " DASH).out));
}

/* The bot falls silent, so nothing but the recorder's own timer can get the last lines out. */
TEST_LOOP(a_stopped_server_leaves_all_that_it_played, 2) {
  const char *path = scratch_path("killed.gz");
  Started server = shell_start(
      "syrtis serve -p 0 --once --lockstep --no-deadlines --record %s tests/recording/dash.json",
      path);
  Peer bot = peer_connect(shell_await_port(server));
  peer_send(&bot, "a;ok;ok;ok;");
  while (strncmp(peer_next(&bot), "T 300 ", strlen("T 300 ")) != 0)
    continue;
  while (_i && !strstr(lines_of(path), "{\"t\":300,\"frame\""))
    usleep(100000);
  shell_stop(server, _i ? SIGKILL : SIGTERM);
  peer_close(&bot);
  ASSERT_CONTAINS(shell_run("syrtis replay --verify %s", path).err,
                  "cut short in run 1 at 0.300 s");
  ck_assert_int_eq(shell_run("syrtis view -o - %s", path).status, 0);
}

TEST(drawings_stop_before_the_size_limit_and_the_rest_at_it) {
  Trial *trial = play_start(play_map("tests/recording/dash.json"), NULL, 1);
  Transcript transcript;
  transcript_open(&transcript, trial_setup(trial));
  TrialEvent drawing = {.kind = TRIAL_RECEIVED, .text = span_of("D circle ffffff 0 0 1;")};
  TrialEvent command = {.kind = TRIAL_RECEIVED, .text = span_of("a;")};
  const char *command_line = "{\"t\":0,\"from\":0,\"text\":\"a;\"}\n";

  transcript.written = RECORDING_DRAWING_LIMIT - 1;
  transcript_add(&transcript, trial, &drawing);
  ASSERT_CONTAINS(transcript.lines.data, "D circle");
  text_truncate(&transcript.lines, 0);
  transcript_add(&transcript, trial, &drawing);
  transcript_add(&transcript, trial, &drawing);
  ck_assert_str_eq(transcript.lines.data, "{\"omitted\":\"drawings\"}\n");

  text_truncate(&transcript.lines, 0);
  transcript.written = RECORDING_SIZE_LIMIT - strlen(command_line);
  transcript_add(&transcript, trial, &command);
  ck_assert(!transcript.overflowed);
  transcript_add(&transcript, trial, &command);
  ck_assert(transcript.overflowed);
  ck_assert_str_eq(transcript.lines.data, command_line);
  transcript_free(&transcript);
}

TEST_NEEDING(the_largest_official_trial_is_under_200_kb, 1, SHARED) {
  const char *path = recorded("tr07.gz", "--lockstep --rules 2008 --bot field " SHARED
                                         "rover/maps/official/tr07.wrld");
  ck_assert_int_lt(strtol(shell_run("wc -c < %s", path).out, NULL, 10), 200000);
}
