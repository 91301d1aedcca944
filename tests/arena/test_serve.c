#include "common/base/alloc.h"
#include "tests/support/peer.h"
#include "tests/support/shell.h"
#include "tests/support/small_maps.h"
#include "tests/support/test.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

/* Reads up to the next `T`, or gives the `E` that came instead. */
static const char *next_prompt(Peer *peer) {
  const char *message = NULL;
  while ((message = peer_next(peer)) && *message != 'T' && *message != 'E')
    ;
  ck_assert_ptr_nonnull(message);
  return message;
}

static Peer begin_dash(int port) {
  Peer peer = peer_connect(port);
  next_prompt(&peer);
  return peer;
}

static void finish_dash(Peer *peer) {
  peer_send(peer, "a;");
  const char *message = NULL;
  do
    peer_send(peer, "ok;");
  while (*(message = next_prompt(peer)) == 'T');
  ck_assert_str_eq(message, "E " DASH_SCORE " " DASH_SCORE " ;");
  ck_assert_ptr_null(peer_next(peer));
  peer_close(peer);
}

static void trickle(Peer *peer) {
  for (const char *byte = "a;ok;ok;ok;ok;ok;ok;ok;ok;ok;ok;ok;"; *byte; byte++)
    peer_send(peer, (char[]){*byte, '\0'});
}

static void send_illegal(Peer *peer) {
  peer_send(peer, "la;ok;");
}

static void send_without_end(Peer *peer) {
  const char *block = formatted("%0*d", 4096, 0);
  for (int i = 0; i < 1000 && peer_send(peer, block); i++)
    ;
}

static void flood_commands(Peer *peer) {
  for (int i = 0; i < 5000 && peer_send(peer, "a;b;a;b;a;b;"); i++)
    ;
}

static void half_close(Peer *peer) {
  shutdown(peer->fd, SHUT_WR);
}

static void reset(Peer *peer) {
  setsockopt(peer->fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
  close(peer->fd);
  peer->fd = -1;
}

static const struct {
  void (*behave)(Peer *peer);
  const char *result;
} misfits[] = {
    {trickle, DASH_SCORE " (home)"},
    {send_illegal, "7000 (illegal): illegal command \"la\""},
    {send_without_end, "7000 (flood): flood: the bot sent more than the limit of 65536 bytes"},
    {flood_commands, "7000 (flood): flood: the bot sent more than the limit of 10000 messages"},
    {half_close, "7000 (disconnected)"},
    {reset, "7000 (disconnected)"},
};

TEST_LOOP(a_misfit_ends_only_its_own_trial, COUNT_OF(misfits)) {
  Started server = shell_start("syrtis serve -p 0 --lockstep --no-deadlines %s", dash_map());
  int port = shell_await_port(server);
  Peer bystander = begin_dash(port);
  Peer misfit = begin_dash(port);
  misfits[_i].behave(&misfit);
  const char *result = shell_await_text(server.out_path, "client-2 on dash, seed 1: ");
  ASSERT_CONTAINS(result, misfits[_i].result);
  finish_dash(&bystander);
  peer_close(&misfit);
  ck_assert_int_eq(shell_stop(server, SIGTERM).status, 0);
}

TEST(a_silent_bot_is_pointed_to_speed) {
  Started server =
      shell_start("syrtis serve -p 0 --once --lockstep --think-time 0.05 %s", dash_map());
  Peer silent = begin_dash(shell_await_port(server));
  const char *message = peer_next(&silent);
  ASSERT_CONTAINS(message, "! too_slow no reply within the thinking limit of 0.05 s");
  ASSERT_CONTAINS(message, "--speed");
  peer_close(&silent);
  ASSERT_CONTAINS(shell_wait(server).out, "7000 (too_slow)");
}

TEST(a_bot_that_never_reads_ends_only_its_own_trial) {
  Started server =
      shell_start("syrtis serve -p 0 --once --speed 100 %s %s", crowded_map(), dash_map());
  int port = shell_await_port(server);
  Peer deaf = peer_connect(port);
  Peer bystander = peer_connect(port);
  while (peer_next(&bystander))
    ;
  peer_close(&bystander);
  Finished served = shell_wait(server);
  ASSERT_CONTAINS(served.out, "(not_reading): the bot is not reading");
  ASSERT_CONTAINS(served.out, "client-2 on dash, seed 1: 3100 (timeout)");
  peer_close(&deaf);
}

TEST(a_flood_is_not_read_on_after_its_trial) {
  enum { BLOCK_SIZE = 1 << 20, MORE_THAN_SOCKETS_HOLD = 100 };
  Started server = shell_start("syrtis serve -p 0 --once --lockstep %s", dash_map());
  Peer peer = begin_dash(shell_await_port(server));
  const char *block = repeated("x", BLOCK_SIZE);
  for (int blocks = 0; peer_send(&peer, block); blocks++)
    ck_assert_int_lt(blocks, MORE_THAN_SOCKETS_HOLD);
  ASSERT_CONTAINS(shell_wait(server).out, "(flood)");
  peer_close(&peer);
}

/* However the bytes are cut, and however far the bot is ahead before it reads. */
TEST_LOOP(replies_sent_ahead_are_played_as_fast_as_they_are_read, 3) {
  Started server = shell_start("syrtis serve -p 0 --once --lockstep %s", crowded_map());
  Peer peer = peer_connect(shell_await_port(server));
  static const int piece_sizes[] = {1, 353, 6001};
  const char *piece = repeated("ok;", (size_t)piece_sizes[_i]);
  for (int sent = 0; sent < 6001; sent += piece_sizes[_i])
    peer_send(&peer, piece);
  half_close(&peer);
  int prompts = 0;
  for (const char *message; (message = peer_next(&peer));)
    prompts += *message == 'T';
  ck_assert_int_eq(prompts, 6001);
  peer_close(&peer);
  ASSERT_CONTAINS(shell_wait(server).out, "600100 (timeout)");
}

TEST(trials_take_maps_and_seeds_in_rotation) {
  Started server =
      shell_start("syrtis serve -p 0 --once --json --lockstep --seed 8 --seeds 2 %s %s", dash_map(),
                  scratch_file("again.json", contents_of(dash_map())));
  int port = shell_await_port(server);
  for (int i = 0; i < 4; i++) {
    Peer peer = begin_dash(port);
    finish_dash(&peer);
  }
  Finished served = shell_wait(server);
  ck_assert_int_eq(served.status, 0);
  ASSERT_CONTAINS(served.out, "\"map\":\"again\",\"bot\":\"client-2\",\"seed\":\"8\"");
  ASSERT_CONTAINS(served.out, "\"map\":\"dash\",\"bot\":\"client-3\",\"seed\":\"9\"");
}

TEST(a_client_that_leaves_the_lobby_gives_up_its_seat) {
  Started server = shell_start("syrtis serve -p 0 --once tictactoe/standard");
  int port = shell_await_port(server);
  Peer leaver = peer_connect(port);
  peer_close(&leaver);
  shell_run("syrtis-bot localhost %d & syrtis-bot 127.0.0.1 %d; wait", port, port);
  ASSERT_CONTAINS(shell_wait(server).out, "client-3 on standard, seed 1: 1 (draw)");
}

TEST(the_2008_form_prints_the_simulators_lines) {
  Started server = shell_start("syrtis -p 0 --speed 50 %s", dash_map());
  int port = shell_await_port(server);
  Peer peer = peer_connect(port);
  ck_assert_int_eq(*peer_next(&peer), 'I');
  while (peer_next(&peer))
    ;
  peer_close(&peer);
  ck_assert_str_eq(shell_wait(server).out,
                   formatted("waiting for client connection on port %d\nstarting round\n"
                             "Round 1: time limit exceeded; score = 3100\n",
                             port));
}

TEST(it_listens_on_loopback_only) {
  Started server = shell_start("syrtis serve -p 0 %s", dash_map());
  int port = shell_await_port(server);
  Finished listening = shell_run(
      "awk '$4 == \"0A\" && $2 ~ /:%04X$/ { print $2 }' /proc/net/tcp /proc/net/tcp6", port);
  ASSERT_CONTAINS(listening.out, "0100007F:");
  ck_assert_ptr_null(strstr(listening.out, "00000000:"));
  shell_stop(server, SIGTERM);
}

TEST(a_taken_port_is_named) {
  int port = 0;
  peer_listen(&port);
  Finished served = shell_run("syrtis serve -p %d %s", port, dash_map());
  ck_assert_int_eq(served.status, 1);
  ASSERT_CONTAINS(served.err, formatted("port %d: address already in use", port));
}

TEST(running_out_of_descriptors_turns_only_newcomers_away) {
  Started server =
      shell_start("prlimit --nofile=40 syrtis serve -p 0 --lockstep --no-deadlines %s", dash_map());
  int port = shell_await_port(server);
  Peer bystander = begin_dash(port);
  Peer crowd[60];
  size_t admitted = 0;
  for (size_t i = 0; i < COUNT_OF(crowd); i++) {
    crowd[i] = peer_connect(port);
    admitted += peer_next(&crowd[i]) != NULL;
  }
  ck_assert(admitted > 0 && admitted < COUNT_OF(crowd));
  finish_dash(&bystander);
  for (size_t i = 0; i < COUNT_OF(crowd); i++)
    peer_close(&crowd[i]);
  shell_await_text(server.out_path, formatted("client-%zu ", admitted + 1));
  Peer latecomer = begin_dash(port);
  finish_dash(&latecomer);
  Finished served = shell_stop(server, SIGTERM);
  ck_assert_int_eq(served.status, 0);
  ASSERT_CONTAINS(served.err, "at the limit on open files");
}

TEST_LOOP(a_signal_in_mid_trial_stops_the_server_and_blames_no_bot, 2) {
  Started server = shell_start("syrtis serve -p 0 --once --lockstep %s", dash_map());
  Peer peer = begin_dash(shell_await_port(server));
  Finished served = shell_stop(server, _i ? SIGINT : SIGTERM);
  ck_assert_int_eq(served.status, 1);
  ASSERT_CONTAINS(served.err, "stopped with 1 trial under way");
  ck_assert_ptr_null(strstr(served.out, "client-1"));
  ck_assert_ptr_null(peer_next(&peer));
  peer_close(&peer);
}
