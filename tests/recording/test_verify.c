#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/games.h"
#include "server/referee/recording/recorder.h"
#include "tests/recording/support.h"

static const char *const matches[] = {
    "--lockstep --draw --bot field tests/recording/dash.json",
    "--speed 40 --rules 2008 --latency 20 --bot field tests/recording/dash.json",
    "--lockstep --seed 18446744073709551615 --bot soonest lander:plains:1",
    "--speed 50 --bot grid platformer:run:1",
    "--bot champion --bot random tictactoe",
    "--bot champion runes",
    "--bot champion ladders/pets",
    "--bot knuth five-secrets",
    "--lockstep --bot 'exit 3 #' tests/recording/dash.json",
};

TEST_LOOP(what_match_records_verifies, COUNT_OF(matches)) {
  Finished replay = shell_run("syrtis replay --verify %s*", recorded("folder/", matches[_i]));
  ck_assert_msg(!replay.status, "%s", replay.err);
  ASSERT_CONTAINS(replay.out, "verified");
}

static void refuse_failure(void *context, const Error *error) {
  (void)context;
  ck_abort_msg("%s", error->message);
}

/* Commands arrive at any moment, pauses included, and some trials end in each kind of fault. */
TEST_LOOP(any_real_time_trial_verifies, 24) {
  static const Span commands[] = {{"a;", 2},  {"l;", 2},     {";", 1},      {"br;r", 4},
                                  {"ok;", 3}, {"D x y;", 6}, {"\xff\0;", 3}};
  Random random = random_seeded((uint64_t)_i, 0);
  Error error;
  const Map *map = play_map("tests/recording/dash.json");
  TrialSetup setup = {.map = map,
                      .rules = game_rules(map->game, _i % 2 ? "2008" : "task", &error),
                      .seed = (uint64_t)_i,
                      .latency_ms = _i % 3 * 15,
                      .labels = {"caf\xc3\xa9 \"<b>\"\n"}};
  Trial *trial = trial_create(&setup);
  recorder_start(NULL, trial, scratch_path("trial.gz"), refuse_failure, NULL);
  trial_start(trial);
  for (int64_t clock_ms = 0; !trial_ended(trial); clock_ms += random_between(&random, 0, 150)) {
    trial_advance(trial, clock_ms);
    int choice = random_between(&random, 0, 999);
    if (choice == 0)
      trial_hang_up(trial, 0);
    else if (choice == 1)
      trial_fault(trial, 0, FAULT_NOT_READING, "a reason");
    else
      trial_receive(trial, 0, commands[choice < 5 ? 6 : choice % 6]);
    if (choice % 6 == 3)
      trial_receive(trial, 0, span_of(";"));
  }
  trial_free(trial);
  ck_assert_str_eq(verify_error(span_of(lines_of(scratch_path("trial.gz")))), "");
}

TEST(a_changed_message_is_found_at_its_moment) {
  const char *lines = edited(lines_of(recorded_rover()), "\"T 1500 ", "\"T 1501 ");
  const char *path = scratch_file("edited.jsonl", lines);
  Finished replay = shell_run("syrtis replay --verify %s", path);
  ck_assert_int_eq(replay.status, 1);
  ASSERT_CONTAINS(replay.err, "edited.jsonl: altered since it was written");
  ASSERT_CONTAINS(replay.err, "first differs in run 1 at 1.500 s");
  ASSERT_CONTAINS(replay.err, "T 1501 ");
  ASSERT_CONTAINS(replay.err, "T 1500 ");
}

TEST(forgeries_with_a_right_checksum_are_found) {
  static const char *const cases[][3] = {
      {"{\"t\":0,\"from\":0,\"text\":\"ok;\"}",
       "{\"t\":0,\"from\":0,\"text\":\"b;\"}\n{\"t\":0,\"from\":0,\"text\":\"ok;\"}",
       "first differs in run 1 at 0.100 s"},
      {"{\"t\":700,\"frame\":{\"numbers\":\"", "{\"t\":700,\"frame\":{\"numbers\":\"C",
       "first differs in run 1 at 0.700 s"},
      {"{\"scores\":[", "{\"scores\":[1", "first differs in run 2"},
      {"{\"scores\":[", "{\"t\":9,\"from\":0,\"text\":\"a;\"}\n{\"scores\":[", "first differs"},
      {"{\"run\":2}", "{\"run\":2000000000}", "first differs"},
      {"{\"stage\":[", "{\"stage\":[1", "first differs before the trial starts"},
  };
  const char *lines = lines_of(recorded_rover());
  ck_assert_str_eq(verify_error(span_of(resealed(lines))), "");
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    ASSERT_CONTAINS(verify_error(span_of(resealed(edited(lines, cases[i][0], cases[i][1])))),
                    cases[i][2]);
}

TEST(a_seal_does_not_make_half_a_trial_whole) {
  const char *lines = lines_of(recorded_rover());
  const char *half =
      formatted("%.*s{\"crc32\"", (int)(strstr(lines, "{\"run\":2}") - lines), lines);
  ASSERT_CONTAINS(verify_error(span_of(resealed(half))), "first differs");
}

TEST(another_release_may_draw_otherwise) {
  char *lines = keep(alloc_string(edited(lines_of(recorded_rover()), "\"frame\":{\"numbers\":\"",
                                         "\"frame\":{\"numbers\":\"C")));
  *strstr(lines, SYRTIS_VERSION) = '9';
  ck_assert_str_eq(verify_error(span_of(resealed(lines))), "");
  ASSERT_CONTAINS(verify_error(span_of(resealed(edited(lines, "\"T 300 ", "\"T 301 ")))),
                  "run 1 at 0.300 s");
}

TEST(several_files_are_each_reported) {
  const char *good = recorded_rover();
  Finished replay = shell_run("syrtis replay --verify Makefile %s", good);
  ck_assert_int_eq(replay.status, 1);
  ASSERT_CONTAINS(replay.out, "rover.jsonl.gz: verified");
  ASSERT_CONTAINS(replay.err, "Makefile: not a Syrtis recording");
  ASSERT_CONTAINS(replay.err, "1 of 2 recordings do not verify");
}

TEST(a_recording_of_other_physics_is_not_verified) {
  const char *path = scratch_path("later.jsonl");
  shell_run("zcat %s | sed '1s/\"rules_version\":1/\"rules_version\":7/' > %s", recorded_rover(),
            path);
  ASSERT_CONTAINS(shell_run("syrtis replay --verify %s", path).err, "version 7 of the rover rules");
}
