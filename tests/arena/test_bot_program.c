#include "client/runtime/roster.h"
#include "common/base/alloc.h"
#include "tests/support/peer.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"
#include "tests/support/test.h"

#include <sys/socket.h>
#include <unistd.h>

#define ROVER_INTRO "I 200.000 200.000 3000 30.000 60.000 20.000 20.0 60.0 ;"

static Finished against(const char *options, const char *server_bytes, bool then_close) {
  int port = 0;
  int listener = peer_listen(&port);
  Started bot = shell_start("syrtis-bot %s 127.0.0.1 %d", options, port);
  Peer server = peer_accept(listener);
  peer_send(&server, server_bytes);
  if (then_close)
    shutdown(server.fd, SHUT_WR);
  Finished finished = shell_wait(bot);
  peer_close(&server);
  close(listener);
  return finished;
}

static const char *const bad_servers[][2] = {
    {"", "without starting a trial"},
    {"HTTP/1.1 400 Bad; request", "this is no Syrtis or 2008 server"},
    {"G chess lockstep ;", "\"chess\", a game that this program does not know"},
    {ROVER_INTRO "T 0 -- 9.000 0.000 0.0 0.000 ;", "in the middle of the trial"},
    {ROVER_INTRO "T 0 -- 9.000 0.000 0.0 0.000 ;E 1 1 ;T 0", "in the middle of the trial"},
    {"G rover lockstep ;! flood too much ;", "the server ended the trial: too much"},
};

TEST_LOOP(a_bad_server_gets_a_clear_message, COUNT_OF(bad_servers)) {
  Finished bot = against("", bad_servers[_i][0], true);
  ck_assert_int_eq(bot.status, 1);
  ASSERT_CONTAINS(bot.err, bad_servers[_i][1]);
}

TEST(every_strategy_refuses_nonsense) {
  for (const GameBots *const *game = roster; *game; game++) {
    for (const Strategy *const *strategy = (*game)->strategies; *strategy; strategy++) {
      Finished bot = against(formatted("--strategy %s", (*strategy)->name),
                             formatted("G %s lockstep ;I x ;T nan ;", (*game)->game), false);
      ck_assert_int_eq(bot.status, 1);
      ck_assert_msg(*bot.err && !strstr(bot.err, "sent nothing"), "%s %s", (*game)->game,
                    (*strategy)->name);
    }
  }
}

TEST(a_stalled_server_is_given_up_on) {
  Finished bot = against("--timeout 0.1", ROVER_INTRO, false);
  ck_assert_int_eq(bot.status, 1);
  ASSERT_CONTAINS(bot.err, "the server has sent nothing for 0.1 s");
}

static int free_port(void) {
  int port = 0;
  close(peer_listen(&port));
  return port;
}

TEST(an_absent_server_is_named) {
  int port = free_port();
  Finished bot = shell_run("syrtis-bot --wait 0.1 127.0.0.1 %d", port);
  ck_assert_int_eq(bot.status, 1);
  ASSERT_CONTAINS(bot.err, formatted("cannot connect to 127.0.0.1 port %d", port));
}

TEST(it_waits_for_a_server_that_is_still_starting) {
  int port = free_port();
  Started bot = shell_start("syrtis-bot --wait 60 localhost %d", port);
  usleep(200000);
  ASSERT_CONTAINS(shell_run("syrtis serve --once --lockstep -p %d %s", port, dash_map()).out,
                  "home");
  ck_assert_int_eq(shell_wait(bot).status, 0);
}
