#include "tests/season/support.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define UPLOAD "POST /api/submissions?name=bot.py"

static void expect_refusal(Answer answer, int status, const char *words) {
  ck_assert_msg(answer.status == status, "%d: %s", answer.status, answer.body);
  ASSERT_CONTAINS(answer.body, "{\"error\":");
  ASSERT_CONTAINS(answer.body, words);
}

static Peer begin_upload(Served season, const char *token, const char *headers) {
  Peer peer = peer_connect(season.port);
  peer_send(&peer, formatted(UPLOAD " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                                    "Authorization: Bearer %s\r\n%s\r\n",
                             token, headers));
  return peer;
}

TEST(each_refusal_has_its_status_and_its_reason) {
  const char *token = add_team("A");
  const char *other = add_team("B");
  Served season = serve_season("--upload-gap 1000 tictactoe");
  expect_refusal(ask(season, NULL, UPLOAD, "x"), 401, "Bearer TOKEN");
  expect_refusal(ask(season, "wrong", UPLOAD, repeated("x", 1 << 22)), 401, "not the token");
  expect_refusal(ask(season, token, UPLOAD, ""), 400, "empty");
  const char *names[] = {"",           "?name=",   "?name=../x.py", "?name=a%0Ab.py",
                         "?name=-x.c", "?name=%FF"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    expect_refusal(ask(season, token, formatted("POST /api/submissions%s", names[i]), "x"), 400,
                   "name the file");
  expect_refusal(page_read(begin_upload(season, token,
                                        "Expect: 100-continue\r\nContent-Length: 67108865\r\n")),
                 413, "64 MB");
  int id = upload(season, token, "bot.py", "x");
  expect_refusal(ask(season, token, UPLOAD, "x"), 429, "every 1000 s");
  expect_refusal(ask(season, other, formatted("GET /api/submissions/%d", id), ""), 404, "no such");
  expect_refusal(ask(season, other, formatted("POST /api/submissions/%d/restore", id), ""), 404,
                 "no such");
  expect_refusal(ask(season, NULL, formatted("GET /api/submissions/%d", id), ""), 401, "token");
  run_beside("syrtis season --store season.db --until now");
  await_answer(season, NULL, "/api/season", "\"phase\":\"fin");
  expect_refusal(ask(season, other, UPLOAD, "x"), 403, "deadline");
  stop_season(season);
}

TEST(a_body_without_a_length_is_held_to_the_limit_too) {
  const char *token = add_team("A");
  Served season = serve_season("tictactoe");
  Peer peer = begin_upload(season, token, "Transfer-Encoding: chunked\r\n");
  const char *megabyte = formatted("100000\r\n%s\r\n", repeated("x", 1 << 20));
  for (int i = 0; i < 65; i++)
    peer_send(&peer, megabyte);
  peer_send(&peer, "0\r\n\r\n");
  expect_refusal(page_read(peer), 413, "64 MB");
  stop_season(season);
  ck_assert_str_eq(run_beside("ls season.db.season/uploads").out, "");
}

TEST(a_stalled_upload_and_a_long_build_delay_no_other_team) {
  const char *slow = add_team("slow");
  const char *quick = add_team("quick");
  Served season = serve_season("-j 1 --bot random tictactoe");
  run_beside("mkdir b && echo 'sleep 500' > b/install && echo : > b/run && tar cf b.tar b");
  int building = upload_file(season, slow, "b.tar");
  Peer stalled[] = {begin_upload(season, slow, "Content-Length: 5\r\n"),
                    begin_upload(season, slow, "Content-Length: 5\r\n")};
  upload(season, quick, "bot.py", tictactoe_bot("pass"));
  await_trials(season, "quick", 1);
  expect_refusal(ask(season, slow, UPLOAD, "x"), 429, "2 files");
  const cJSON *submission = ask_json(season, slow, formatted("/api/submissions/%d", building));
  ck_assert_str_eq(string_at(submission, "state"), "checking");
  peer_send(&stalled[0], "hello");
  ck_assert_int_eq(page_read(stalled[0]).status, 201);
  stop_season(season);
  peer_close(&stalled[1]);
}

TEST(old_files_make_room_but_not_the_one_that_plays) {
  const char *token = add_team("A");
  Served season = serve_season("--team-disk 1 tictactoe");
  const char *padding = repeated("#", 400 << 10);
  for (int i = 1; i <= 3; i++)
    await_verdict(
        season, token,
        upload(season, token, "bot.py", formatted("%s#%s%d", tictactoe_bot("pass"), padding, i)));
  ck_assert_str_eq(run_beside("ls season.db.season/uploads").out, "2\n3\n");
  expect_refusal(ask(season, token, "POST /api/submissions/1/restore", ""), 410, "deleted");
  expect_refusal(ask(season, token, UPLOAD, repeated(padding, 2)), 413, "1 MB");
  stop_season(season);
}

TEST(an_upload_that_cannot_be_written_is_not_acknowledged) {
  const char *token = add_team("A");
  Served season = serve_season("tictactoe");
  await_verdict(season, token, upload(season, token, "bot.py", tictactoe_bot("pass")));
  struct rlimit limit = {1 << 20, 1 << 20};
  ck_assert(!prlimit(season.process.pid, RLIMIT_FSIZE, &limit, NULL));
  expect_refusal(ask(season, token, UPLOAD, repeated("x", 2 << 20)), 503, "failed");
  const cJSON *versions = cJSON_GetObjectItem(ask_json(season, token, "/api/team"), "versions");
  ck_assert_int_eq(cJSON_GetArraySize(versions), 1);
  stop_season(season);
}

TEST(other_sites_are_refused_and_a_proxy_is_served_under_its_name) {
  const char *token = add_team("A");
  Served season = serve_season("--public-name arena.test tictactoe");
  const struct {
    const char *headers;
    int status;
  } cases[] = {
      {"Origin: http://other.test\r\n", 403},
      {"Sec-Fetch-Site: cross-site\r\n", 403},
      {"Host: other.test\r\n", 403},
      {"Host: arena.test\r\nOrigin: https://arena.test\r\n", 201},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const char *headers = formatted("%sAuthorization: Bearer %s\r\n", cases[i].headers, token);
    ck_assert_int_eq(page_read(page_send(season.port, UPLOAD, headers, "x")).status,
                     cases[i].status);
  }
  ASSERT_CONTAINS(page_get(season.port, "/").head, "Referrer-Policy: same-origin");
  stop_season(season);
  ck_assert(!strstr(contents_of(season.process.out_path), token));
  ck_assert_int_eq(run_beside("grep -rq %s season.db season.db.season", token).status, 1);
}
