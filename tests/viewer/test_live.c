#include "common/base/alloc.h"
#include "server/web/viewer/human_seats.h"
#include "server/web/viewer/trial_catalog.h"
#include "tests/support/play.h"
#include "tests/viewer/support.h"

#include <signal.h>

/* Fetches pieces until they hold `marker`, or there are no more. */
static const char *follow(int port, int id, const char *marker) {
  Text lines = {0};
  while (!strstr(text_string(&lines), marker)) {
    Answer piece = page_get(port, formatted("/trials/%d?from=%zu", id, lines.length));
    if (piece.status != HTTP_OK)
      break;
    ck_assert_uint_le(strlen(piece.body), CATALOG_PIECE_LIMIT);
    text_add(&lines, piece.body);
  }
  return lines.data ? keep(lines.data) : "";
}

static void await_listing(int port, const char *marker) {
  while (!strstr(page_get(port, "/trials").body, marker))
    continue;
}

/* Some ask and never read, some leave at once, and some never finish asking. */
TEST(stalled_pages_hold_up_nothing_and_the_stream_is_the_file) {
  enum { STALLED = 30 };
  const char *folder = scratch_path("trials");
  Started server = shell_start("syrtis serve -p 0 --view-at 0 --record %s classic", folder);
  int game_port = shell_await_port(server);
  int port = page_port(server.err_path);
  Started bot = shell_start("syrtis-bot --strategy knuth localhost %d", game_port);
  await_listing(port, "\"id\":1");
  Peer pages[STALLED];
  for (int i = 0; i < STALLED; i++) {
    pages[i] = i % 3 ? page_send(port, "GET /trials/1", "", "") : peer_connect(port);
    peer_send(&pages[i], "GET /tri");
    Peer leaver = page_send(port, "GET /trials/1?from=999999999", "", "");
    peer_close(&leaver);
  }
  ck_assert_int_eq(shell_wait(bot).status, 0);
  shell_await_text(server.out_path, "5801");
  const char *streamed = follow(port, 1, "{\"crc32\"");
  ck_assert_uint_gt(strlen(streamed), CATALOG_PIECE_LIMIT);
  ck_assert(!strcmp(streamed, shell_run("gzip -dc %s/*", folder).out));
  ASSERT_CONTAINS(page_get(port, "/trials").body, "\"scores\":[5801]");
  ck_assert_int_eq(shell_stop(server, SIGINT).status, 0);
  for (int i = 0; i < STALLED; i++)
    peer_close(&pages[i]);
}

TEST(a_script_that_watches_nothing_is_not_kept_waiting) {
  Finished match = shell_run("syrtis match --lockstep -v --view-at 0 --bot field " DASH);
  ck_assert_int_eq(match.status, 0);
  ASSERT_CONTAINS(match.err, "watch at http://127.0.0.1:");
}

static Trial *unstarted(const Map *map) {
  static const Rules rules = {.name = "standard"};
  return trial_create(&(TrialSetup){.map = map, .rules = &rules, .labels = {"a", "b"}});
}

typedef struct Stand {
  EventLoop *loop;
  HttpServer *server;
  TrialCatalog *catalog;
} Stand;

static void route(void *context, HttpRequest *request) {
  Stand *stand = context;
  trial_catalog_route(stand->catalog, request, request->path + 1);
  uv_stop(event_loop_uv(stand->loop));
}

static void open_stand(Stand *stand) {
  Error error;
  stand->loop = event_loop_create();
  stand->server = http_open(event_loop_uv(stand->loop), NULL, 0, route, stand, &error);
  stand->catalog = trial_catalog_create(stand->server);
}

static int status_of(Stand *stand, int id) {
  int port = (int)strtol(strrchr(http_url(stand->server), ':') + 1, NULL, 10);
  Peer page = page_send(port, formatted("HEAD /trials/%d", id), "", "");
  event_loop_run(stand->loop);
  for (int i = 0; i < 3; i++)
    uv_run(event_loop_uv(stand->loop), UV_RUN_NOWAIT);
  shutdown(page.fd, SHUT_RD);
  return page_read(page).status;
}

static void close_stand(Stand *stand) {
  http_close(stand->server);
  trial_catalog_free(stand->catalog);
  event_loop_free(stand->loop);
}

TEST(the_catalog_keeps_a_limited_number_of_trials) {
  const Map *map = play_map("tictactoe/standard");
  Stand stand;
  open_stand(&stand);
  Trial *live[CATALOG_LIVE_LIMIT + 1];
  for (int i = 0; i <= CATALOG_LIVE_LIMIT; i++) {
    live[i] = unstarted(map);
    ck_assert_int_eq(trial_catalog_watch(stand.catalog, live[i]),
                     i < CATALOG_LIVE_LIMIT ? i + 1 : 0);
  }
  for (int i = 0; i <= CATALOG_LIVE_LIMIT; i++)
    trial_free(live[i]);
  for (int id = CATALOG_LIVE_LIMIT + 1; id <= CATALOG_FINISHED_LIMIT + 1; id++) {
    if (id > CATALOG_FINISHED_LIMIT)
      ck_assert_int_eq(status_of(&stand, 1), HTTP_OK);
    Trial *trial = unstarted(map);
    trial_catalog_watch(stand.catalog, trial);
    trial_free(trial);
  }
  ck_assert_int_eq(status_of(&stand, 1), HTTP_NOT_FOUND);
  ck_assert_int_eq(status_of(&stand, 2), HTTP_OK);
  close_stand(&stand);
}

TEST(the_catalog_keeps_a_limited_number_of_bytes) {
  enum { FITTING = 64, MARGIN = 4096 };
  Map bulky = *play_map("tictactoe/standard");
  bulky.source.length = CATALOG_MEMORY_LIMIT / FITTING - MARGIN;
  bulky.source.data = memset(keep(NEW(char, bulky.source.length + 1)), ' ', bulky.source.length);
  Stand stand;
  open_stand(&stand);
  for (int id = 1; id <= FITTING + 1; id++) {
    Trial *trial = unstarted(&bulky);
    trial_catalog_watch(stand.catalog, trial);
    trial_free(trial);
    if (id >= FITTING)
      ck_assert_int_eq(status_of(&stand, 1), id == FITTING ? HTTP_OK : HTTP_NOT_FOUND);
  }
  close_stand(&stand);
}

static const char *sit(int port) {
  Answer answer = page_post(port, "/drive/sit", "");
  ck_assert_int_eq(answer.status, HTTP_OK);
  return answer.body;
}

static int send_command(int port, const char *ticket, const char *command) {
  return page_post(port, formatted("/drive/command?ticket=%s", ticket), command).status;
}

static Answer send_move(int port, const char *ticket, int run, size_t turn, const char *move) {
  return page_post(
      port, formatted("/drive/command?ticket=%s&run=%d&t=%zu", ticket, run, turn * TURN_MS), move);
}

TEST(a_move_counts_only_in_the_position_that_it_was_meant_for) {
  Started server = shell_start("syrtis serve -p 0 --view-at 0 five-secrets");
  shell_await_port(server);
  int port = page_port(server.err_path);
  ASSERT_CONTAINS(page_get(port, "/drive/guide").body, "Find the secret code");
  const char *ticket = sit(port);
  ASSERT_CONTAINS(send_move(port, ticket, 0, 0, "fefz").body, "a code is 4 letters from A to F");
  ck_assert_int_eq(send_move(port, ticket, 1, 0, "feff").status, HTTP_CONFLICT);
  ck_assert_int_eq(send_move(port, ticket, 0, 0, "peg a").status, HTTP_NO_CONTENT);
  ck_assert_int_eq(send_move(port, ticket, 0, 0, "peg b").status, HTTP_CONFLICT);
  const char *lines = follow(port, 1, "\"T 1000");
  ASSERT_CONTAINS(lines, "\"peg A;\"");
  ck_assert(!strstr(lines, "\"from\":0,\"text\":\"guess") && !strstr(lines, "illegal"));
  ck_assert_int_eq(shell_stop(server, SIGINT).status, 0);
}

TEST(a_person_is_a_seat_with_no_thinking_limit) {
  Started server = shell_start("syrtis serve -p 0 --view-at 0 --think-time 0.001 tictactoe");
  shell_await_port(server);
  int port = page_port(server.err_path);
  const char *tickets[2];
  tickets[0] = sit(port);
  tickets[1] = sit(port);
  ck_assert_str_eq(page_get(port, formatted("/drive/seat?ticket=%s", tickets[1])).body,
                   "{\"trial\":1,\"seat\":1,\"role\":\"O\"}");
  ck_assert_int_eq(send_command(port, tickets[1], "mark 8;"), HTTP_CONFLICT);
  static const int cells[] = {0, 3, 1, 4, 2};
  for (size_t turn = 0; turn < COUNT_OF(cells); turn++) {
    follow(port, 1, formatted("\"T %zu", turn * 1000));
    ck_assert_int_eq(
        send_move(port, tickets[turn % 2], 0, turn, formatted("mark %d;", cells[turn])).status,
        HTTP_NO_CONTENT);
  }
  ASSERT_CONTAINS(follow(port, 1, "{\"crc32\""), "{\"scores\":[0,2]}");
  ck_assert_int_eq(shell_stop(server, SIGINT).status, 0);
}

TEST(a_page_that_vanishes_gives_up_its_seat) {
  Started server = shell_start("syrtis serve -p 0 --once --view-at 0 --lockstep " DASH);
  shell_await_port(server);
  int port = page_port(server.err_path);
  sit(port);
  ASSERT_CONTAINS(follow(port, 1, "\"T 200 "), "\"text\":\"ok;\"");
  Finished finished = shell_wait(server);
  ASSERT_CONTAINS(finished.out, "keyboard on dash");
  ASSERT_CONTAINS(finished.out, "disconnected");
}

/* The opponent answers ahead, and stands still. */
TEST(a_person_has_the_first_rover_and_a_built_in_bot_the_second) {
  Started server = shell_start("syrtis serve -p 0 --view-at 0 --lockstep rally/paddock");
  Peer opponent = peer_connect(shell_await_port(server));
  peer_send(&opponent, repeated("ok;", 1800));
  int port = page_port(server.err_path);
  const char *ticket = sit(port);
  ASSERT_CONTAINS(follow(port, 1, "\"drive -- a"), "\"drive -- a");
  ck_assert_int_eq(send_command(port, ticket, "b;b;l;l;l;l;"), HTTP_NO_CONTENT);
  ASSERT_CONTAINS(follow(port, 1, " r bL "), "\"drive bL ");
  ck_assert_int_eq(send_command(port, ticket, "drive -r bR;"), HTTP_NO_CONTENT);
  follow(port, 1, "\"drive -r ");
  ck_assert_int_eq(send_command(port, ticket, "fly;"), HTTP_BAD_REQUEST);
  Finished finished = shell_stop(server, SIGINT);
  ck_assert_int_eq(finished.status, 0);
  ck_assert_msg(!strstr(finished.err, "teammate"), "%s", finished.err);
  peer_close(&opponent);
}

TEST(a_server_stops_cleanly_while_a_teammate_plays) {
  Started server = shell_start("syrtis serve -p 0 --view-at 0 rally/paddock");
  shell_await_port(server);
  int port = page_port(server.err_path);
  sit(port);
  sit(port);
  follow(port, 1, "\"drive -- ");
  ck_assert_int_eq(shell_stop(server, SIGINT).status, 0);
}

TEST(an_opponent_that_fails_is_named_with_its_last_words) {
  const char *tape = scratch_path("games");
  shell_run("syrtis match --lockstep --record %s/ --bot random --bot champion tictactoe", tape);
  Started view = shell_start("syrtis view -p 0 --bot 'echo oops; exit 3 #' %s", tape);
  ck_assert_int_eq(page_post(page_port(view.out_path), "/drive/sit", "1").status, HTTP_OK);
  ASSERT_CONTAINS(shell_await_text(view.err_path, "the opponent exited with status 3"), "oops");
  ck_assert_int_eq(shell_stop(view, SIGINT).status, 0);
}

TEST_LOOP(an_opponent_may_be_any_entry_under_any_label, 2) {
  const char *tape = scratch_path("games");
  const char *kit = scratch_path("kit");
  shell_run("syrtis match --lockstep --record %s/ --bot random --bot champion tictactoe && "
            "syrtis new-bot --game tictactoe %s",
            tape, kit);
  Started view =
      shell_start("syrtis view -p 0 --bot %s=%s %s", _i ? "keyboard" : "mine", kit, tape);
  int port = page_port(view.out_path);
  const char *ticket = page_post(port, "/drive/sit", "1").body;
  const char *seat = NULL;
  do
    seat = page_get(port, formatted("/drive/seat?ticket=%s", ticket)).body;
  while (strstr(seat, "\"trial\":0"));
  ASSERT_CONTAINS(seat, "\"role\":\"X\"");
  ASSERT_CONTAINS(page_get(port, "/trials").body,
                  formatted("[\"keyboard\",\"%s\"]", _i ? "opponent" : "mine"));
  ck_assert_int_eq(shell_stop(view, SIGINT).status, 0);
}

TEST(seats_for_people_are_limited) {
  Started server = shell_start("syrtis serve -p 0 --view-at 0 five-secrets");
  shell_await_port(server);
  int port = page_port(server.err_path);
  for (int i = 0; i < HUMAN_SEAT_LIMIT; i++)
    sit(port);
  ck_assert_int_eq(page_post(port, "/drive/sit", "").status, HTTP_CONFLICT);
  ck_assert_int_eq(shell_stop(server, SIGINT).status, 0);
}
