#include "common/base/alloc.h"
#include "server/contest/round_schedule.h"
#include "server/net/token_auth.h"
#include "tests/hosting/support.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>

static void expect_nothing(Peer *peer) {
  ck_assert_ptr_null(peer_next(peer));
  ck_assert_uint_eq(peer->pending.length, 0);
  peer_close(peer);
}

TEST(a_wrong_or_missing_token_gets_nothing) {
  const char *token = add_team("ares");
  Hosted host = start_host(solo_map("a"));
  Peer silent = peer_connect(host.port);
  const char *const openings[] = {
      "guess A;",
      ";",
      "token;",
      "token ' OR 1=1 --;",
      formatted("%s;", token),
      formatted("token %.31s;", token),
      formatted("token %s0;", token),
      formatted("token %032d;token %s;", 0, token),
      formatted("%*s;", TOKEN_MESSAGE_LIMIT + 1, formatted("token %s", token))};
  for (size_t i = 0; i < COUNT_OF(openings); i++) {
    Peer stranger = peer_connect(host.port);
    peer_send(&stranger, openings[i]);
    expect_nothing(&stranger);
  }
  expect_nothing(&silent);
  ck_assert_int_eq(play_as(host, "0123", "--bot champion").status, 1);
  expect_answer(host, formatted("%*s", TOKEN_MESSAGE_LIMIT - (int)strlen("token "), token),
                "welcome 0 ;");
  stop_host(host);
}

TEST(a_crowd_of_silent_connections_keeps_no_team_out) {
  const char *token = add_team("ares");
  Hosted host = start_host(solo_map("a"));
  Peer crowd[TOKEN_WAITER_LIMIT];
  for (int i = 0; i < TOKEN_WAITER_LIMIT; i++)
    crowd[i] = peer_connect(host.port);
  expect_answer(host, token, "welcome 0 ;");
  /* The first made room before the team was answered. */
  ck_assert_int_eq(recv(crowd[0].fd, &(char){0}, 1, MSG_DONTWAIT), 0);
  stop_host(host);
}

TEST(the_store_is_private_and_holds_no_token) {
  const char *token = add_team("ares");
  struct stat status;
  ck_assert(!stat(store_path(), &status));
  ck_assert_int_eq(status.st_mode & 077, 0);
  ck_assert_int_eq(shell_run("grep -q ares %s", store_path()).status, 0);
  ck_assert_int_eq(shell_run("grep -q %s %s*", token, store_path()).status, 1);
  ck_assert_str_eq(shell_run("syrtis host --store %s --team ares", store_path()).out, "");
}

TEST(teams_join_and_tokens_are_renewed_while_the_round_is_on) {
  const char *old = add_team("ares");
  Hosted host = start_host(solo_map("a"));
  expect_answer(host, add_team("hebe"), "welcome 0 ;");
  const char *line = shell_run("syrtis host --store %s --renew ares", store_path()).out;
  expect_answer(host, old, NULL);
  expect_answer(host, formatted("%.32s", line + strlen("token ")), "welcome 0 ;");
  ASSERT_CONTAINS(shell_run("syrtis host --store %s --renew loki", store_path()).err, "no team");
  stop_host(host);
}

TEST(attempts_and_their_limit_survive_a_kill) {
  const char *token = add_team("ares");
  const char *maps = formatted("%s %s", solo_map("a"), solo_map("b"));
  Hosted host = start_host(formatted("--attempts 2 %s", maps));
  ck_assert_int_eq(play_as(host, token, "--all --bot champion").status, 0);
  /* Leaving costs the attempt; the host's own death does not. */
  expect_answer(host, token, "welcome 1 ;");
  shell_await_text(host.process.out_path, "the bot disconnected");
  Peer cut_short = knock(host, token);
  ck_assert_str_eq(peer_next(&cut_short), "welcome 0 ;");
  expect_answer(host, token, NONE_LEFT);
  shell_stop(host.process, SIGKILL);
  peer_close(&cut_short);

  host = start_host(maps);
  ck_assert_int_eq(play_as(host, token, "--bot champion").status, 0);
  ASSERT_CONTAINS(play_as(host, token, "--bot champion").err, "no trial left");
  stop_host(host);
  const char *standings = shell_run("syrtis standings --json %s", store_path()).out;
  ASSERT_CONTAINS(standings, "\"runs\":2,\"successes\":2,\"faults\":0");
}

TEST(a_restart_keeps_the_seeds_and_names_a_map_that_is_left_out) {
  const char *token = add_team("ares");
  Hosted host = start_host(formatted("--seeds 3 %s %s", solo_map("a"), solo_map("b")));
  ck_assert_int_eq(play_as(host, token, "--all --bot champion").status, 0);
  stop_host(host);
  host = start_host(solo_map("a"));
  ASSERT_CONTAINS(fetch_page(host, "/standings.json"), "\"trials\":3,\"planned\":3");
  ASSERT_CONTAINS(shell_stop(host.process, SIGTERM).err, "named again: b\n");
}

TEST(the_page_can_have_an_address_of_its_own) {
  Started host = shell_start("syrtis host --store %s -p 0 --page-listen 127.0.0.2 %s", store_path(),
                             solo_map("a"));
  shell_await_text(host.out_path, "standings at http://127.0.0.2:");
  Peer team = peer_connect(shell_await_port(host));
  peer_close(&team);
  ck_assert_int_eq(shell_stop(host, SIGTERM).status, 0);
}

TEST(a_team_has_a_limit_of_connections) {
  const char *token = add_team("ares");
  const char *other = add_team("hebe");
  Hosted host =
      start_host(formatted("--connections 2 --seeds 4 --think-time 300 %s", solo_map("a")));
  Peer first = knock(host, token);
  ck_assert_str_eq(peer_next(&first), "welcome 3 ;");
  Peer second = knock(host, token);
  ck_assert_str_eq(peer_next(&second), "welcome 2 ;");
  expect_answer(host, token, "! refused your team is at its limit of connections (2) ;");
  expect_answer(host, other, "welcome 3 ;");
  peer_close(&first);
  shell_await_text(host.process.out_path, "ares on a");
  expect_answer(host, token, "welcome 1 ;");
  peer_close(&second);
  stop_host(host);
}

TEST(each_pair_meets_once_each_way_round) {
  const char *tokens[] = {add_team("ares"), add_team("hebe"), add_team("loki")};
  Hosted host = start_host("tictactoe/standard");
  expect_answer(host, tokens[0], "welcome 3 ;");
  /* The host must have seen that one leave. */
  fetch_page(host, "/");
  Started bots[COUNT_OF(tokens)];
  for (size_t i = 0; i < COUNT_OF(tokens); i++)
    bots[i] = shell_start("syrtis connect --all --token %s --bot champion 127.0.0.1 %d", tokens[i],
                          host.port);
  for (size_t i = 0; i < COUNT_OF(tokens); i++) {
    ck_assert_int_eq(shell_wait(bots[i]).status, 0);
    expect_answer(host, tokens[i], NONE_LEFT);
  }
  stop_host(host);
  ck_assert_str_eq(
      shell_run("syrtis standings --json %s | grep -c '\"score\":4,.*\"trials\":4,\"planned\":4'",
                store_path())
          .out,
      "3\n");
}

TEST(a_round_is_played_over_tls) {
  const char *token = add_team("ares");
  Hosted host = start_host(solo_map("a"));
  const char *key = scratch_path("key.pem");
  const char *certificate = scratch_path("cert.pem");
  ck_assert(!shell_run("openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout %s "
                       "-out %s",
                       key, certificate)
                 .status);
  Started outer =
      shell_start("socat -d -d OPENSSL-LISTEN:0,bind=127.0.0.1,nodelay,verify=0,cert=%s,"
                  "key=%s TCP:127.0.0.1:%d,nodelay",
                  certificate, key, host.port);
  long port = strtol(shell_await_text(outer.err_path, "127.0.0.1:"), NULL, 10);
  const char *path = scratch_path("arena.sock");
  Started inner = shell_start("socat -d -d UNIX-LISTEN:%s OPENSSL:127.0.0.1:%ld,nodelay,cafile=%s,"
                              "commonname=localhost",
                              path, port, certificate);
  shell_await_text(inner.err_path, "listening on");
  ck_assert(!shell_run("syrtis connect --token %s --bot champion %s", token, path).status);
  shell_await_text(host.process.out_path, "(found)");
  shell_wait(inner);
  shell_wait(outer);
  stop_host(host);
}

TEST(a_start_that_fails_changes_nothing) {
  const char *map = solo_map("a");
  Hosted host = start_host(formatted("--seed 5 %s", map));
  ASSERT_CONTAINS(refusal(formatted("--team ares %s", map)), "another host is serving");
  stop_host(host);
  int port = 0;
  peer_listen(&port);
  ASSERT_CONTAINS(refusal(formatted("--team ares --close -p %d %s", port, map)), "cannot listen");
  ASSERT_CONTAINS(refusal(formatted("--team ares --seed 6 %s", map)), "another seed");
  ASSERT_CONTAINS(refusal(formatted("--team ares --latency 9 %s", map)), "other rules");
  ASSERT_CONTAINS(refusal("--team ares >/dev/full"), "cannot write");
  host = start_host(map);
  expect_answer(host, add_team("ares"), "welcome 0 ;");
  stop_host(host);
}

TEST(names_teams_and_boards_have_limits) {
  add_team(formatted("%0*d", TEAM_NAME_LIMIT, 0));
  ASSERT_CONTAINS(refusal(formatted("--team %0*d", TEAM_NAME_LIMIT + 1, 0)), "1 to 100 bytes");
  ck_assert(
      !shell_run("seq %d | syrtis host --store %s --teams -", TEAM_LIMIT - 1, store_path()).status);
  ASSERT_CONTAINS(refusal("--team one-more"), "limit of 1000");
  ASSERT_CONTAINS(refusal(formatted("--seeds %d %s", BOARD_LIMIT + 1, solo_map("a"))),
                  "limit of 10000");
  const char *line = shell_run("syrtis host --store %s --renew 1", store_path()).out;
  Hosted host = start_host(formatted("--seeds %d %s", BOARD_LIMIT, solo_map("a")));
  expect_answer(host, formatted("%.32s", line + strlen("token ")), "welcome 9999 ;");
  shell_stop(host.process, SIGKILL);
}
