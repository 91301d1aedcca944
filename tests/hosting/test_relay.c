#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/net/connection.h"
#include "server/net/relay_translator.h"
#include "tests/support/peer.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define PYTHON_PREAMBLE                                                                            \
  "import os, socket, sys, time\n"                                                                 \
  "def connect(): return socket.create_connection((sys.argv[1], int(sys.argv[2])))\n"

/* `syrtis connect`, aimed at a server that the test plays by hand. */
typedef struct Rig {
  int listener;
  Started relay;
} Rig;

static Rig start_rig(const char *options, const char *bot) {
  int port = 0;
  Rig rig = {.listener = peer_listen(&port)};
  rig.relay = shell_start("syrtis connect %s --bot '%s' localhost %d", options, bot, port);
  return rig;
}

static const char *python(const char *source) {
  return formatted("python3 %s", scratch_file("bot.py", formatted(PYTHON_PREAMBLE "%s", source)));
}

static bool is_ready(int fd, short events, int wait_ms) {
  return poll(&(struct pollfd){fd, events, 0}, 1, wait_ms) > 0;
}

static void await_death(const char *pid) {
  while (!access(formatted("/proc/%ld", strtol(pid, NULL, 10)), F_OK))
    usleep(10000);
}

TEST(passes_both_ways_with_half_closes_and_the_bots_status) {
  Rig rig = start_rig("", python("s = connect(); s.sendall(b'a;'); s.shutdown(socket.SHUT_WR)\n"
                                 "print('got', s.makefile().read(), file=sys.stderr)\n"
                                 "print('printed'); sys.exit(2)\n"));
  Peer server = peer_accept(rig.listener);
  ck_assert_str_eq(peer_next(&server), "a;");
  ck_assert_ptr_null(peer_next(&server));
  peer_send(&server, "E 1 2 ;");
  peer_close(&server);
  Finished relay = shell_wait(rig.relay);
  ck_assert_int_eq(relay.status, 2);
  ck_assert_str_eq(relay.err, "got E 1 2 ;\n");
  ck_assert_str_eq(relay.out, "printed\n");
}

TEST(a_bot_that_never_connects_never_reaches_the_server) {
  Rig rig = start_rig("", "kill -SEGV $$ #");
  ck_assert_int_eq(shell_wait(rig.relay).status, 128 + SIGSEGV);
  ck_assert(!is_ready(rig.listener, POLLIN, 0));
  Finished quitter = shell_wait(start_rig("", "true").relay);
  ck_assert_int_eq(quitter.status, 1);
  ASSERT_CONTAINS(quitter.err, "exited before it began to play");
}

TEST(a_bot_that_does_not_read_holds_the_server_back_and_loses_nothing) {
  enum { FLOOD_LIMIT = 64 << 20, STALLED_MS = 300 };
  const char *go = scratch_path("go");
  Rig rig = start_rig("", python(formatted("s = connect()\n"
                                           "while not os.path.exists('%s'): time.sleep(0.01)\n"
                                           "print(len(s.makefile('rb').read()))\n",
                                           go)));
  Peer server = peer_accept(rig.listener);
  static const char block[1 << 16];
  long sent = 0;
  while (sent < FLOOD_LIMIT && is_ready(server.fd, POLLOUT, STALLED_MS))
    sent += send(server.fd, block, sizeof block, MSG_DONTWAIT);
  ck_assert_int_lt(sent, FLOOD_LIMIT);
  scratch_file("go", "");
  peer_close(&server);
  ck_assert_str_eq(shell_wait(rig.relay).out, formatted("%ld\n", sent));
}

TEST_LOOP(no_process_outlives_the_relay, 3) {
  static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
  Rig rig = start_rig("", "setsid sleep 600 & echo $! started; sleep 600 #");
  shell_await_text(rig.relay.out_path, "started");
  Finished relay = shell_stop(rig.relay, signals[_i]);
  ck_assert_int_ne(relay.status, 0);
  await_death(relay.out);
}

TEST(the_bot_sees_neither_the_token_nor_the_welcome) {
  static const char bot[] = "print(os.environ.get('SYRTIS_TOKEN'), connect().makefile().read())\n";
  setenv("SYRTIS_TOKEN", "abc123", true);
  Rig rig = start_rig("", python(bot));
  Peer server = peer_accept(rig.listener);
  ck_assert_str_eq(peer_next(&server), "token abc123;");
  peer_send(&server, "welc");
  peer_send(&server, "ome 0 ;I 1 ;");
  peer_close(&server);
  ck_assert_str_eq(shell_wait(rig.relay).out, "None I 1 ;\n");
}

TEST_LOOP(an_answer_other_than_a_welcome_is_explained, 4) {
  const char *const cases[][2] = {{"", "without accepting the token"},
                                  {"! refused too \033late ;", "the host refused: too ?late"},
                                  {"I 200 200 ;", "takes no token"},
                                  {formatted("%2000d", 1), "takes no token"}};
  const char *file = scratch_file("token.txt", "\xef\xbb\xbf abc123\r\n");
  Rig rig = start_rig(formatted("--token-file %s", file), "champion");
  Peer server = peer_accept(rig.listener);
  ck_assert_str_eq(peer_next(&server), "token abc123;");
  peer_send(&server, cases[_i][0]);
  peer_close(&server);
  Finished relay = shell_wait(rig.relay);
  ck_assert_int_eq(relay.status, 1);
  ASSERT_CONTAINS(relay.err, cases[_i][1]);
}

TEST(a_missing_token_is_explained) {
  Rig rig = start_rig("", "champion");
  Peer server = peer_accept(rig.listener);
  peer_close(&server);
  Finished relay = shell_wait(rig.relay);
  ck_assert_int_eq(relay.status, 1);
  ASSERT_CONTAINS(relay.err, "needs a token");
}

TEST(plain_gives_a_line_for_each_message_and_ends_each_command) {
  Rig rig = start_rig("--stdio plain",
                      "read a; read b; echo \"$#/$a/$b\" >&2; printf \"l;ok\\r\\n\\nok;\\nlast\"");
  Peer server = peer_accept(rig.listener);
  peer_send(&server, "G rover lockstep ;T 0 ;");
  for (const char *const *each = (const char *[]){"l;", "ok;", "ok;", "last;", NULL}; *each; each++)
    ck_assert_str_eq(peer_next(&server), *each);
  ck_assert_ptr_null(peer_next(&server));
  peer_close(&server);
  Finished relay = shell_wait(rig.relay);
  ck_assert_int_eq(relay.status, 0);
  ck_assert_str_eq(relay.err, "0/G rover lockstep ;/T 0 ;\n");
}

TEST(all_that_a_stdio_bot_writes_before_it_exits_arrives_unchanged) {
  enum { LINES = 3000 };
  Rig rig =
      start_rig("--stdio plain --start-time 100000", formatted("seq -f \"a\t\003%%g\" %d", LINES));
  Peer server = peer_accept(rig.listener);
  for (int line = 1; line <= LINES; line++)
    ck_assert_str_eq(peer_next(&server), formatted("a\t\003%d;", line));
  peer_close(&server);
  ck_assert_int_eq(shell_wait(rig.relay).status, 0);
}

TEST(a_terminal_that_has_hung_up_is_read_to_its_end) {
  enum { SIZE = 6000 };
  EventLoop *loop = event_loop_create();
  int bot = 0;
  Connection *terminal = connection_open_terminal(loop, &bot);
  ck_assert_int_eq(write(bot, (char[SIZE]){0}, SIZE), SIZE);
  close(bot);
  event_loop_run(loop);
  ck_assert(connection_has_ended(terminal));
  ck_assert_uint_eq(connection_held(terminal)->length, SIZE);
  connection_close(terminal);
  event_loop_free(loop);
}

TEST(a_stdio_bot_that_fails_to_start_never_calls_the_server) {
  Rig rig = start_rig("--stdio plain --start-time 100000", "exit 3");
  ck_assert_int_eq(shell_wait(rig.relay).status, 3);
  ck_assert(!is_ready(rig.listener, POLLIN, 0));
}

TEST_LOOP(a_stdio_bot_that_never_exits_is_ended_quietly, 2) {
  Rig rig = start_rig(_i ? "--stdio codingame" : "--stdio plain --start-time 0",
                      _i ? "read line; echo saw the end >&2" : "sleep 600");
  Peer server = peer_accept(rig.listener);
  peer_send(&server, "G lander lockstep ;");
  peer_close(&server);
  Finished relay = shell_wait(rig.relay);
  ck_assert_int_eq(relay.status, 0);
  ck_assert_str_eq(relay.err, "");
}

TEST(a_port_relays_each_bot_that_is_started_by_hand) {
  int port = 0;
  int listener = peer_listen(&port);
  Started relay = shell_start("syrtis connect --token abc -p 0 127.0.0.1 %d", port);
  for (int visit = 0; visit < 2; visit++) {
    Peer bot = peer_connect(shell_await_port(relay));
    Peer server = peer_accept(listener);
    peer_send(&bot, "a;");
    peer_send(&server, "welcome 1 ;I ;");
    ck_assert_str_eq(peer_next(&server), "token abc;");
    ck_assert_str_eq(peer_next(&server), "a;");
    ck_assert_str_eq(peer_next(&bot), "I ;");
    peer_close(&server);
    ck_assert_ptr_null(peer_next(&bot));
    peer_close(&bot);
  }
  ck_assert_int_eq(shell_stop(relay, SIGINT).status, 0);
}

/* Connects to the relay as the user nobody. */
static void connect_as_nobody(int port, bool closes_at_once) {
  enum { NOBODY = 65534 };
  ck_assert_int_eq(seteuid(NOBODY), 0);
  Peer other = peer_connect(port);
  ck_assert_int_eq(seteuid(0), 0);
  peer_send(&other, "a;");
  if (!closes_at_once)
    ck_assert_ptr_null(peer_next(&other));
  peer_close(&other);
}

/* Only root finds that folder's contents, and only root can act as another user. */
TEST_NEEDING(another_user_cannot_play_with_the_token, 2, "/root/.") {
  int port = 0;
  int listener = peer_listen(&port);
  const char *way_in = _i ? "--bot 'f() { echo waiting for client connection on port $2; "
                            "sleep 600; }; f'"
                          : "-p 0";
  Started relay = shell_start("syrtis connect --token abc %s 127.0.0.1 %d", way_in, port);
  int offered = shell_await_port(relay);
  connect_as_nobody(offered, false);
  shell_await_text(relay.err_path, "it comes from another user (uid 65534)");
  kill(relay.pid, SIGSTOP);
  waitpid(relay.pid, NULL, WUNTRACED);
  connect_as_nobody(offered, true);
  kill(relay.pid, SIGCONT);
  shell_await_text(relay.err_path, "it is closed already");
  ck_assert(!is_ready(listener, POLLIN, 0));

  Peer bot = peer_connect(offered);
  Peer server = peer_accept(listener);
  ck_assert_str_eq(peer_next(&server), "token abc;");
  shell_stop(relay, SIGINT);
  peer_close(&server);
  peer_close(&bot);
}

/* Java reaches 127.0.0.1 from an IPv6 socket. */
TEST_NEEDING(a_port_knows_its_own_user_over_ipv6, 2, "/proc/net/if_inet6") {
  int port = 0;
  int listener = peer_listen(&port);
  Started relay = shell_start("syrtis connect -p 0 127.0.0.1 %d", port);
  Started bot = shell_start("%s %s %d", python("print(connect().recv(9))"),
                            _i ? "::1" : "::ffff:127.0.0.1", shell_await_port(relay));
  Peer server = peer_accept(listener);
  peer_send(&server, "I ;");
  ck_assert_str_eq(shell_wait(bot).out, "b'I ;'\n");
  peer_close(&server);
  shell_stop(relay, SIGINT);
}

TEST(wrong_usage_and_a_missing_server_are_named) {
  const char *const cases[][2] = {
      {"--bot field", "HOST and PORT"},
      {"--bot field localhost 70000", "from 1 to 65535"},
      {"localhost 1", "either --bot"},
      {"--stdio morse --bot cat localhost 1", "codingame, plain"},
      {"--token 'a;b' --bot field localhost 1", "one word"},
      {"--token '' --bot field localhost 1", "the token is empty"},
      {formatted("--bot field %s", scratch_path("no.sock")), "No such file"},
      {formatted("--bot field %s%0200d", scratch_path("s"), 0), "name too long"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Finished relay = shell_run("syrtis connect %s", cases[i][0]);
    ck_assert_int_ne(relay.status, 0);
    ASSERT_CONTAINS(relay.err, cases[i][1]);
  }
}

typedef bool Translate(Translator *translator, Span bytes, Error *error);

static void feed_in_pieces(Translator *translator, Translate *translate, Span bytes,
                           Random *random) {
  while (bytes.length) {
    size_t length = (size_t)random_between(random, 1, (int)bytes.length);
    ck_assert(translate(translator, (Span){bytes.data, length}, &(Error){""}));
    bytes = (Span){bytes.data + length, bytes.length - length};
  }
}

TEST(translation_does_not_depend_on_where_bytes_are_cut) {
  Random random = random_seeded(1, 0);
  for (int round = 0; round < 200; round++) {
    Translator translator = translator_create(&relay_plain_dialect);
    feed_in_pieces(&translator, translator_from_server, span_of("I 1 ;T 2 3 ;E 4 ;T"), &random);
    feed_in_pieces(&translator, translator_from_bot, span_of("a\r\n \nl;;ok;\nb"), &random);
    ck_assert_str_eq(translator.lines.data, "I 1 ;\nT 2 3 ;\nE 4 ;\n");
    ck_assert_str_eq(translator.commands.data, "a;l;;ok;");
    translator_free(&translator);
  }
}

TEST_LOOP(lines_and_messages_have_limits, 2) {
  Translate *translate = _i ? translator_from_server : translator_from_bot;
  size_t limit = _i ? RELAY_MESSAGE_LIMIT : RELAY_LINE_LIMIT;
  Translator translator = translator_create(&relay_plain_dialect);
  Error error;
  ck_assert(translate(&translator, (Span){keep(NEW(char, limit)), limit}, &error));
  ck_assert(!translate(&translator, span_of("x"), &error));
  ASSERT_CONTAINS(error.message, "longer than the limit");
  translator_free(&translator);
}
