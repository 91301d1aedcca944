#include "common/base/alloc.h"
#include "tests/recording/support.h"
#include "tests/support/peer.h"

static Finished replay_to(const char *options, const char *path, const char *strategy) {
  Started replay = shell_start("syrtis replay -p 0 %s %s", options, path);
  shell_run("syrtis-bot --strategy %s localhost %d", strategy, shell_await_port(replay));
  return shell_wait(replay);
}

TEST(the_same_bot_agrees_and_another_departs) {
  const char *path = recorded_rover();
  Finished same = replay_to("", path, "field");
  ck_assert_int_eq(same.status, 0);
  ASSERT_CONTAINS(same.out, " commands agree with the recording");
  Finished other = replay_to("--lockstep", path, "champion");
  ASSERT_CONTAINS(other.out, "the bot first departs from the recording in run 1 at ");
  ck_assert_ptr_null(strstr(other.out, "agree"));
}

TEST(a_bot_takes_either_seat) {
  const char *folder = recorded("games", "-j 1 --bot champion --bot random tictactoe");
  ASSERT_CONTAINS(replay_to("--seat 1", formatted("%s/0002*", folder), "champion").out, "agree");
  ck_assert_int_eq(shell_run("syrtis replay -p 0 --seat 1 %s", recorded_rover()).status, 2);
}

/* A short trial in which the bot sends "a;" for the first `T` and "l;" for the third. */
static const char *scripted(const char *pace, Text *telemetry) {
  const char *path = scratch_path("scripted.gz");
  Started server =
      shell_start("syrtis serve -p 0 --once %s --record %s tests/recording/dash.json", pace, path);
  Peer bot = peer_connect(shell_await_port(server));
  int prompts = 0;
  for (const char *message; (message = peer_next(&bot));) {
    text_add(telemetry, *message == 'G' ? "" : message);
    if (*message == 'T' && ++prompts)
      peer_send(&bot, prompts == 1 ? "a;ok;" : prompts == 3 ? "l;ok;" : "ok;");
  }
  peer_close(&bot);
  shell_wait(server);
  keep(telemetry->data);
  return path;
}

/* Whichever way it was recorded, a bot gets the same telemetry, announced as the replay runs. */
TEST_LOOP(telemetry_is_sent_as_it_was, 4) {
  static const char *const paces[] = {"--lockstep", "--speed 200"};
  Text original = {0};
  const char *path = scripted(paces[_i / 2], &original);
  Started replay = shell_start("syrtis replay -p 0 %s %s", paces[_i % 2], path);
  Peer bot = peer_connect(shell_await_port(replay));
  Text replayed = {0};
  for (const char *message; (message = peer_next(&bot));) {
    text_add(&replayed, message);
    peer_send(&bot, *message == 'T' ? "ok;" : "");
  }
  peer_close(&bot);
  ck_assert(!strcmp(text_string(&replayed),
                    formatted("%s%s", _i % 2 ? "" : "G rover lockstep ;", original.data)));
  ASSERT_CONTAINS(shell_wait(replay).out, "recorded:     a;");
  text_free(&replayed);
}

TEST(a_departure_and_a_crash_are_each_placed) {
  Text telemetry = {0};
  Started replay = shell_start("syrtis replay -p 0 %s", scripted("--lockstep", &telemetry));
  Peer bot = peer_connect(shell_await_port(replay));
  peer_send(&bot, "D label ffffff 0 0 hi;a;ok;ok;r;ok;ok;");
  while (strncmp(peer_next(&bot), "T 400 ", strlen("T 400 ")) != 0)
    continue;
  peer_close(&bot);
  const char *report = shell_wait(replay).out;
  ASSERT_CONTAINS(report, "first departs from the recording in run 1 at 0.200 s\n");
  ASSERT_CONTAINS(report, "  recorded:     l;\n  the bot sent: r;\n");
  ASSERT_CONTAINS(report, "the bot disconnected in run 1 at 0.400 s\n  last message: T 400 ");
}

TEST(an_endless_message_ends_the_replay) {
  Started replay = shell_start("syrtis replay -p 0 %s", recorded_rover());
  Peer bot = peer_connect(shell_await_port(replay));
  while (peer_send(&bot, formatted("%4096s", "a")))
    continue;
  peer_close(&bot);
  Finished finished = shell_wait(replay);
  ck_assert_int_eq(finished.status, 1);
  ASSERT_CONTAINS(finished.err, "over the limit of 64 KB");
}
