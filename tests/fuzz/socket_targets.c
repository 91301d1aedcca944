#include "tests/fuzz/socket_targets.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/net/channel.h"
#include "server/net/lobby.h"
#include "server/net/relay.h"
#include "server/net/secret.h"
#include "server/net/token_auth.h"
#include "server/web/viewer/viewer.h"
#include "tests/support/peer.h"
#include "tests/support/play.h"

#include <sys/socket.h>
#include <unistd.h>

/* Passes of the loop are counted in place of time, so that the machine's speed changes nothing. */
enum { PIECE_LIMIT = 12, PASS_LIMIT = 6 };

static bool next_piece(Span *input, Span *piece) {
  if (span_cut(input, '\f', piece))
    return true;
  *piece = *input;
  input->length = 0;
  return piece->length > 0;
}

static void run_one_pass(EventLoop *loop) {
  uv_run(event_loop_uv(loop), UV_RUN_NOWAIT);
}

static void open_pair(int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
    give_up("cannot make a pair of sockets");
}

/* Gives the end that the loop reads. */
static Connection *open_connection(EventLoop *loop, int *writer) {
  int ends[2];
  open_pair(ends);
  *writer = ends[0];
  return connection_adopt(loop, ends[1]);
}

static void write_pieces(EventLoop *loop, int writer, Span input) {
  for (Span piece; next_piece(&input, &piece); run_one_pass(loop))
    send(writer, piece.data, piece.length, MSG_NOSIGNAL | MSG_DONTWAIT);
  shutdown(writer, SHUT_WR);
}

static void give_all(SampleSink *sink, void *context, const char *const *samples) {
  for (; *samples; samples++)
    sink(context, span_of(*samples));
}

static void on_token(void *accepted, Span token, Connection *connection) {
  secret_hash(token);
  connection_close(connection);
  *(bool *)accepted = true;
}

bool run_token(Span input, Error *error) {
  EventLoop *loop = event_loop_create();
  bool accepted = false;
  TokenAuth *auth = token_auth_create(loop, on_token, &accepted);
  int writer = -1;
  token_auth_enter(auth, open_connection(loop, &writer));
  write_pieces(loop, writer, input);
  event_loop_run(loop);
  token_auth_free(auth);
  event_loop_free(loop);
  close(writer);
  return accepted || FAIL(error, "no token came");
}

void sample_tokens(SampleSink *sink, void *context) {
  give_all(sink, context,
           (const char *[]){"token 0123456789abcdef0123456789ABCDEF;ok;", " tok\fen a \f;", NULL});
}

static void on_relay_end(void *error, const Error *failure) {
  *(Error *)error = failure ? *failure : (Error){""};
}

bool run_greeting(Span input, Error *error) {
  static const RelayRoute route = {.token = "abc"};
  static const RelayHooks hooks = {.on_end = on_relay_end};
  EventLoop *loop = event_loop_create();
  int host = -1;
  int bot = -1;
  Connection *to_bot = open_connection(loop, &bot);
  relay_join(loop, &route, open_connection(loop, &host), (RelayBot){to_bot, to_bot}, &hooks, error);
  close(bot);
  write_pieces(loop, host, input);
  event_loop_free(loop);
  close(host);
  return !error->message[0];
}

void sample_greetings(SampleSink *sink, void *context) {
  give_all(sink, context,
           (const char *[]){"wel\fcome 3 ;G rover lockstep ;\fI ;", "! refused too late ;", NULL});
}

static void on_message(void *unmatched, int kind, Packet *message) {
  Span sent = {"", 0};
  Span span;
  const char *string = NULL;
  packet_span(message, &span);
  packet_string(message, &string);
  if (!next_piece(unmatched, &sent) || (size_t)kind != sent.length || span.length != sent.length ||
      memcmp(span.data, sent.data, sent.length) != 0 || message->rest.length ||
      (string ? strlen(string) != strnlen(sent.data, sent.length) : sent.length))
    abort();
}

static void ignore_end(void *context) {
  (void)context;
}

/* The bytes cross in pieces whose length follows from the input's. */
static void carry(EventLoop *loop, int from, int to, size_t step) {
  char block[BUFSIZ];
  for (ssize_t length; (length = recv(from, block, step, MSG_DONTWAIT)) > 0; run_one_pass(loop))
    send(to, block, (size_t)length, MSG_NOSIGNAL);
}

bool run_channel(Span input, Error *error) {
  static const ChannelHandlers handlers = {on_message, ignore_end};
  enum { STEP_LIMIT = 199 };
  (void)error;
  EventLoop *loop = event_loop_create();
  int first[2];
  int second[2];
  open_pair(first);
  open_pair(second);
  Span unmatched = input;
  Channel *sender = channel_open(loop, first[0], &handlers, NULL);
  Channel *receiver = channel_open(loop, second[0], &handlers, &unmatched);
  size_t step = 1 + input.length % STEP_LIMIT;
  for (Span piece; next_piece(&input, &piece);) {
    char *string = piece.length ? strndup(piece.data, piece.length) : NULL;
    Packet packet = channel_begin(sender, (int)piece.length);
    packet_span(&packet, &piece);
    packet_string(&packet, &(const char *){string});
    channel_send(sender, NULL);
    free(string);
  }
  carry(loop, first[1], second[1], step);
  if (unmatched.length)
    abort();
  channel_close(sender);
  channel_close(receiver);
  event_loop_free(loop);
  close(first[1]);
  close(second[1]);
  return true;
}

void sample_messages(SampleSink *sink, void *context) {
  give_all(sink, context, (const char *[]){"{\"t\":0}\n\f\fthe bot disconnected", NULL});
}

typedef struct Site {
  EventLoop *loop;
  Viewer *viewer;
  Lobby *lobby;
} Site;

/* A game of two seats follows one of one seat. None has a teammate, which would be a process. */
static bool plan(void *context, uint64_t number, TrialSetup *setup) {
  static const char *const names[] = {"ladders/pets", "tictactoe/standard", "platformer/patrol"};
  static const Map *maps[COUNT_OF(names)];
  (void)context;
  number %= COUNT_OF(names);
  const Map *map = maps[number] ? maps[number] : (maps[number] = play_map(names[number]));
  *setup = (TrialSetup){map, game_rules(map->game, NULL, &(Error){""}), .lockstep = true};
  return true;
}

static void on_start(void *site, Trial *trial) {
  viewer_watch(((Site *)site)->viewer, trial);
}

static void on_trial_end(void *site, Trial *trial) {
  (void)site, (void)trial;
}

static bool take_seat(void *lobby, Connection *person, const char *label, int shown, Error *error) {
  (void)shown, (void)error;
  lobby_admit(lobby, person, label);
  return true;
}

/* Gives the start of the answer, which is empty if the server waits for more. */
static const char *ask(const Site *site, Span request) {
  static char answer[1024];
  Peer page = peer_connect((int)strtol(strrchr(viewer_url(site->viewer), ':') + 1, NULL, 10));
  send(page.fd, request.data, request.length, MSG_NOSIGNAL | MSG_DONTWAIT);
  ssize_t length = -1;
  for (int pass = 0; length < 0 && pass < PASS_LIMIT; pass++) {
    run_one_pass(site->loop);
    length = recv(page.fd, answer, sizeof answer - 1, MSG_DONTWAIT);
  }
  answer[length < 0 ? 0 : length] = '\0';
  /* A reset leaves no port in TIME_WAIT. */
  setsockopt(page.fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
  peer_close(&page);
  return answer;
}

#define GET(path, headers) "GET " path " HTTP/1.1\r\n" headers "\r\n\f"
#define POST(path, length, body)                                                                   \
  "POST " path " HTTP/1.1\r\nContent-Length: " #length "\r\n\r\n" body "\f"
#define SIT POST("/drive/sit", 1, "1")

/* Puts `ticket` for TICKET, and keeps there the one that the server gives. */
static bool ask_with_ticket(const Site *site, Span request, Secret *ticket) {
  static const char mark[] = "TICKET";
  Text filled = {0};
  const char *place = memmem(request.data, request.length, mark, strlen(mark));
  if (place) {
    text_add_span(&filled, (Span){request.data, (size_t)(place - request.data)});
    text_add(&filled, ticket->hex);
    request = (Span){place + strlen(mark),
                     request.length - (size_t)(place - request.data) - strlen(mark)};
  }
  text_add_span(&filled, request);
  const char *answer = ask(site, text_span(&filled));
  text_free(&filled);
  const char *body = strrchr(answer, '\n');
  if (body && strspn(body + 1, "0123456789abcdef") == sizeof ticket->hex - 1)
    memcpy(ticket->hex, body + 1, sizeof ticket->hex - 1);
  return span_starts_with(span_of(answer), "HTTP/1.1 2");
}

bool run_viewer(Span input, Error *error) {
  static const LobbyHooks hooks = {plan, on_start, on_trial_end, NULL};
  static const SeatOffer offer = {.seat = take_seat};
  Site site = {.loop = event_loop_create()};
  if (!(site.viewer = viewer_open(site.loop, NULL, 0, error)))
    give_up("%s", error->message);
  site.lobby = lobby_create(site.loop, (Pace){.speed = 1}, &hooks, &site);
  viewer_offer_seats(site.viewer, &offer, site.lobby);
  Secret ticket = {""};
  bool accepted = ask_with_ticket(&site, span_of(SIT), &ticket);
  Span request;
  for (int i = 0; i < PIECE_LIMIT && next_piece(&input, &request); i++)
    accepted &= ask_with_ticket(&site, request, &ticket);
  viewer_offer_seats(site.viewer, NULL, NULL);
  lobby_free(site.lobby);
  viewer_close(site.viewer);
  event_loop_free(site.loop);
  return accepted || FAIL(error, "a request was refused, or not answered");
}

void sample_requests(SampleSink *sink, void *context) {
  /* clang-format off */
  give_all(sink, context, (const char *[]){
      GET("/trials?revision=1&session=2", "Host: [::1]:80\r\nOrigin: http://[::1]:80\r\n")
      GET("/trials/1?from=9", "Host: localhost\r\nSec-Fetch-Site: same-origin\r\n")
      GET("/drive/guide?game=rally", "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Mode: navigate\r\n"),
      POST("/drive/command?ticket=TICKET&run=0&t=0", 3, "cot")
      GET("/drive/seat?ticket=TICKET&trial=0", "")
      POST("/drive/leave?ticket=TICKET", 0, ""),
      SIT SIT GET("/drive/guide?ticket=TICKET", "")
      SIT POST("/drive/command?ticket=TICKET", 6, "+r;ok;"),
      "POST /drive/sit HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n"
      "1\r\n1\r\n0\r\n\r\n",
      NULL});
  /* clang-format on */
}
