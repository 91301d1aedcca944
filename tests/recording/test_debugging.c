#include "common/base/alloc.h"
#include "tests/recording/support.h"

/* A rover that accelerates into a crater in run 2 only. */
static const char *crater_map(void) {
  return scratch_file(
      "crater.json",
      "{\"game\": \"rover\", \"craters\": [{\"x\": 0, \"y\": 20, \"r\": 3}], \"runs\": ["
      "{\"vehicle\": {\"x\": 12, \"y\": 0, \"dir\": 180}},"
      "{\"vehicle\": {\"x\": 0, \"y\": 30, \"dir\": -90}}]}");
}

static const char *headlong_bot(void) {
  return formatted(
      "'python3 %s'",
      scratch_file("headlong.py",
                   "import socket, sys\n"
                   "server = socket.create_connection((sys.argv[1], int(sys.argv[2])))\n"
                   "while data := server.recv(65536):\n"
                   "    server.sendall(b'a;ok;' * data.count(b'T '))\n"));
}

static const char *const maps[] = {"rover:open:1", "platformer:run:1", "five-secrets"};

TEST_LOOP(one_run_plays_alone_and_its_recording_verifies, COUNT_OF(maps)) {
  const char *path = scratch_path("one.jsonl.gz");
  Finished match = shell_run("syrtis match --lockstep --json --run 2 --bot champion --record %s %s",
                             path, maps[_i]);
  ASSERT_CONTAINS(match.out, "\"run\":2,");
  ASSERT_CONTAINS(match.out, "\"success\":true");
  ck_assert_ptr_null(strstr(match.out, "},{"));
  ASSERT_CONTAINS(shell_run("syrtis replay --verify %s", path).out, "verified");
}

TEST(a_run_that_the_map_lacks_is_refused) {
  Finished match = shell_run("syrtis match --run 3 --bot champion %s", crater_map());
  ck_assert_int_eq(match.status, 2);
  ASSERT_CONTAINS(match.err, "crater has no run 3: its last is run 2");
}

TEST(the_last_second_is_the_same_in_a_whole_trial_and_alone) {
  const char *options = formatted("--lockstep --bot %s %s", headlong_bot(), crater_map());
  const char *whole = shell_run("syrtis replay --last-second %s", recorded("whole", options)).out;
  const char *alone = recorded("alone", formatted("--run 2 %s", options));
  ck_assert_str_eq(shell_run("syrtis replay --last-second %s", alone).out, whole);
  ck_assert_msg(!strncmp(whole, "run 2 at 2.", 11), "%s", whole);
  ASSERT_CONTAINS(whole, " s: crater\n");
  ASSERT_CONTAINS(whole, "    2.000 < T 2000 a- ");
  ASSERT_CONTAINS(whole, "    2.000 > a;\n");
  ck_assert(!strstr(whole, "T 1000 ") && !strstr(whole, "ok;"));
  const char *won = recorded("won", formatted("--run 1 %s", options));
  ck_assert_str_eq(shell_run("syrtis replay --last-second %s", won).out, "no run failed\n");
}

TEST(replay_starts_the_bot_itself) {
  const char *path = recorded("field", formatted("--lockstep --bot field %s", crater_map()));
  Finished same = shell_run("syrtis replay --bot field %s </dev/null", path);
  ck_assert_msg(!same.status && *same.out && !strstr(same.out, "departs"), "%s", same.out);
  ASSERT_CONTAINS(shell_run("syrtis replay --bot %s %s </dev/null", headlong_bot(), path).out,
                  "first departs");
  Finished broken = shell_run("syrtis replay --bot 'echo oops >&2; exit 3;:' %s </dev/null", path);
  ck_assert_int_eq(broken.status, 1);
  ASSERT_CONTAINS(broken.err, "oops");
  ASSERT_CONTAINS(broken.err, "status 3 before it connected");
}
