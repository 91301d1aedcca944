/* Neither an absent opponent nor a stalled host costs a team anything. */
#include "tests/hosting/support.h"

#include <signal.h>
#include <unistd.h>

#define BOARD "tictactoe/standard"

static Started start_bot(Hosted host, const char *token, const char *options) {
  return shell_start("syrtis connect --token %s %s 127.0.0.1 %d", token, options, host.port);
}

/* A draw each way round. */
static void play_both_ways(Hosted host, const char *first, const char *second) {
  for (int game = 0; game < 2; game++) {
    Started other = start_bot(host, first, "--bot champion");
    ck_assert_int_eq(play_as(host, second, "--bot champion").status, 0);
    ck_assert_int_eq(shell_wait(other).status, 0);
  }
}

static Peer wait_for_opponent(Hosted host, const char *token) {
  Peer peer = knock(host, token);
  ASSERT_CONTAINS(peer_next(&peer), "welcome");
  return peer;
}

static const char *scores(void) {
  return shell_run("syrtis standings --csv %s | tail -n +2 | cut -d, -f2,3 | sort | xargs",
                   store_path())
      .out;
}

TEST_LOOP(a_team_that_waits_gets_the_walkover_against_one_that_went_home, 2) {
  const char *tokens[] = {add_team("a"), add_team("b"), add_team("c")};
  Hosted host = start_host(BOARD);
  play_both_ways(host, tokens[2], tokens[1]);
  play_both_ways(host, tokens[0], tokens[1]);
  Peer waiter = wait_for_opponent(host, tokens[0]);
  if (_i)
    await_page(host, "/standings.json", "\"bot\":\"a\",\"score\":2,");
  shell_stop(host.process, _i ? SIGKILL : SIGTERM);
  peer_close(&waiter);
  stop_host(start_host("--close " BOARD));
  ck_assert_str_eq(scores(), "a,2 b,4 c,6\n");
  ASSERT_CONTAINS(standings_with("--json"), "\"walkovers\":2");
}

TEST(all_who_came_get_the_walkover_against_one_that_never_did) {
  const char *tokens[] = {add_team("a"), add_team("b"), add_team("c")};
  Hosted host = start_host(BOARD);
  play_both_ways(host, tokens[0], tokens[1]);
  stop_host(host);
  ck_assert_str_eq(scores(), "a,2 b,2 c,8\n");
}

TEST(two_that_waited_at_different_times_share_their_trials) {
  const char *tokens[] = {add_team("a"), add_team("b"), add_team("c")};
  for (int team = 0; team < 2; team++) {
    Hosted host = start_host(BOARD);
    Peer waiter = wait_for_opponent(host, tokens[team]);
    stop_host(host);
    peer_close(&waiter);
  }
  ck_assert_str_eq(scores(), "a,2 b,2 c,8\n");
}

TEST(a_removed_team_takes_its_trials_along_and_can_come_back) {
  const char *tokens[] = {add_team("a"), add_team("b"), add_team("c")};
  const char *roster = scratch_file("teams.txt", "a\nb\nc\n");
  Hosted host = start_host(BOARD);
  play_both_ways(host, tokens[0], tokens[1]);
  Peer removed = wait_for_opponent(host, tokens[1]);
  ck_assert(!shell_run("syrtis host --store %s --remove b", store_path()).status);
  ck_assert_ptr_null(peer_next(&removed));
  peer_close(&removed);
  expect_answer(host, tokens[1], NULL);
  play_both_ways(host, tokens[0], tokens[2]);
  expect_answer(host, tokens[0], NONE_LEFT);
  stop_host(host);
  host = start_host(formatted("--teams %s " BOARD, roster));
  ck_assert_str_eq(scores(), "a,2 c,2\n");
  play_both_ways(host, add_team("b"), tokens[2]);
  stop_host(host);
  ck_assert_str_eq(scores(), "a,4 b,4 c,4\n");
  ASSERT_CONTAINS(refusal("--remove nobody"), "no team named");
}

static void signal_host_and_workers(Hosted host, const char *name) {
  ck_assert(
      !shell_run("kill -%s %d $(pgrep -P %d)", name, host.process.pid, host.process.pid).status);
}

/* The length of a stall is the input here: a longer one gives the same result. */
static void resume_after(Hosted host, int stall_ms) {
  usleep((useconds_t)stall_ms * 1000);
  signal_host_and_workers(host, "CONT");
}

TEST_LOOP(a_bot_that_gives_up_on_a_stalled_host_keeps_its_attempt, 2) {
  const char *token = add_team("ares");
  Hosted host = start_host(solo_map("a"));
  if (_i)
    signal_host_and_workers(host, "STOP");
  Peer team = knock(host, token);
  if (!_i) {
    while (*peer_next(&team) != 'T') {
    }
    signal_host_and_workers(host, "STOP");
  }
  peer_close(&team);
  resume_after(host, 1200);
  shell_await_text(host.process.out_path, "so it does not count");
  ck_assert_int_eq(play_as(host, token, "--bot champion").status, 0);
  expect_answer(host, token, NONE_LEFT);
  stop_host(host);
  ASSERT_CONTAINS(standings_with("--json"), "\"successes\":1,\"faults\":0");
}

TEST_LOOP(a_trial_that_a_killed_worker_cut_short_can_be_played_again, 2) {
  const char *tokens[] = {add_team("a"), add_team("b")};
  Hosted host = start_host(formatted("--connections 1 %s", _i ? BOARD : solo_map("a")));
  Peer teams[] = {wait_for_opponent(host, tokens[0]), wait_for_opponent(host, tokens[1])};
  for (int i = 0; i < 2; i++)
    ASSERT_CONTAINS(peer_next(&teams[i]), "G ");
  await_page(host, "/", _i ? "Trials under way: 1." : "Trials under way: 2.");
  ck_assert(!shell_run("kill -KILL $(pgrep -P %d -x syrtis-worker)", host.process.pid).status);
  await_page(host, "/", "Trials under way: 0.");
  if (_i)
    play_both_ways(host, tokens[0], tokens[1]);
  for (int i = 0; i < 2; i++) {
    peer_close(&teams[i]);
    ck_assert(_i || !play_as(host, tokens[i], "--bot champion").status);
    expect_answer(host, tokens[i], NONE_LEFT);
  }
  stop_host(host);
  ck_assert_ptr_null(strstr(standings_with("--reveal --trials"), "reason"));
}

/* The host is stopped, so that it finds the newcomer's token before the waiter's leaving. */
TEST_LOOP(a_waiter_whose_leaving_is_still_unread_is_not_seated, 2) {
  const char *tokens[] = {add_team("a"), add_team("b")};
  Hosted host = start_host(BOARD);
  Peer newcomer = peer_connect(host.port);
  Peer leaver = wait_for_opponent(host, tokens[0]);
  await_page(host, "/standings.json", "\"walkovers\":2");
  signal_host_and_workers(host, "STOP");
  peer_send(&newcomer, formatted("token %s;", tokens[1]));
  peer_send(&leaver, _i ? "\n" : "");
  peer_close(&leaver);
  signal_host_and_workers(host, "CONT");
  ASSERT_CONTAINS(peer_next(&newcomer), "welcome");
  Peer returned = wait_for_opponent(host, tokens[0]);
  ASSERT_CONTAINS(peer_next(&newcomer), "G tictactoe");
  ASSERT_CONTAINS(peer_next(&returned), "G tictactoe");
  stop_host(host);
  peer_close(&newcomer);
  peer_close(&returned);
  ck_assert_str_eq(standings_with("--trials"), "");
}

TEST(a_stall_on_the_clock_keeps_the_score_and_the_attempt_but_not_for_ever) {
  const char *token = add_team("ares");
  const char *map = scratch_file(
      "idle.json",
      "{\"size\": 200, \"timeLimit\": 60000, \"vehicleParams\": {\"maxSpeed\": 20, \"accel\": 2, "
      "\"brake\": 3, \"turn\": 20, "
      "\"hardTurn\": 60, \"rotAccel\": 120, \"frontView\": 60, \"rearView\": 30}, "
      "\"martianParams\": {\"maxSpeed\": 20, \"accel\": 2, \"brake\": 3, \"turn\": 20, "
      "\"hardTurn\": 60, \"rotAccel\": 120, \"frontView\": 60, \"rearView\": 30}, \"craters\": [], "
      "\"boulders\": [], "
      "\"runs\": [{\"vehicle\": {\"x\": -15, \"y\": 0, \"dir\": 0}, \"enemies\": []}]}");
  Hosted host = start_host(formatted("--speed 20 %s", map));
  for (int try = 0; try < 3; try++) {
    Peer team = wait_for_opponent(host, token);
    ck_assert_ptr_nonnull(peer_next(&team));
    signal_host_and_workers(host, "STOP");
    resume_after(host, 250);
    for (const char *message; (message = peer_next(&team));)
      if (*message == 'T')
        peer_send(&team, "a;");
    peer_close(&team);
  }
  expect_answer(host, token, NONE_LEFT);
  shell_await_text(host.process.out_path, "uses up no attempt");
  stop_host(host);
  ck_assert_str_eq(shell_run("syrtis standings --trials %s | wc -l", store_path()).out, "3\n");
}

TEST(a_bot_waits_for_its_opponent_past_its_own_timeout) {
  const char *tokens[] = {add_team("a"), add_team("b")};
  Hosted host = start_host(BOARD);
  Started early = start_bot(host, tokens[0], "--bot 'syrtis-bot --timeout 0.001'");
  /* The host notes a wait only after far longer than that. */
  await_page(host, "/standings.json", "\"walkovers\":2");
  Peer late = wait_for_opponent(host, tokens[1]);
  ASSERT_CONTAINS(peer_next(&late), "G tictactoe");
  peer_close(&late);
  shell_wait(early);
  stop_host(host);
}
