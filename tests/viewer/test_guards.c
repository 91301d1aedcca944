#include "common/base/alloc.h"
#include "server/net/http.h"
#include "server/net/http_guard.h"
#include "tests/viewer/support.h"

#include <signal.h>

#define VERSION_1 "tests/recording/version1.jsonl.gz"

static const struct {
  HttpProvenance request;
  bool allowed;
} provenances[] = {
    {{.host = "127.0.0.1:80", .bound_to_loopback = true}, true},
    {{.host = "LocalHost:80", .bound_to_loopback = true}, true},
    {{.host = "[::1]:80", .origin = "http://[::1]:80", .post = true}, true},
    {{.host = "rebound.example:80", .bound_to_loopback = true}, false},
    {{.host = "localhost.example", .bound_to_loopback = true}, false},
    {{.host = "127.0.0.1.example", .bound_to_loopback = true}, false},
    {{.host = "contest.example"}, true},
    {{.host = "rebound.example", .origin = "http://rebound.example", .post = true}, false},
    {{.host = "arena.example:80", .origin = "https://arena.example:80", .post = true}, true},
    {{.host = "localhost:80", .origin = "http://localhost:81", .post = true}, false},
    {{.host = "localhost:80", .origin = "null", .post = true}, false},
    {{.host = "localhost", .fetch_site = "cross-site", .fetch_mode = "no-cors"}, false},
    {{.host = "localhost", .fetch_site = "same-site", .fetch_mode = "cors"}, false},
    {{.host = "localhost", .fetch_site = "cross-site", .fetch_mode = "navigate"}, true},
    {{.host = "localhost", .fetch_site = "cross-site", .fetch_mode = "navigate", .post = true},
     false},
};

TEST_LOOP(only_our_own_pages_are_served, COUNT_OF(provenances)) {
  HttpProvenance request = provenances[_i].request;
  request.bound_name = "arena.example";
  ck_assert_int_eq(http_guard_refusal(&request) == NULL, provenances[_i].allowed);
}

TEST(the_server_applies_its_guards) {
  Started view = shell_start("syrtis view -p 0 " VERSION_1);
  int port = page_port(view.out_path);
  ASSERT_CONTAINS(contents_of("/proc/net/tcp"), formatted("0100007F:%04X 00000000:0000 0A", port));
  ASSERT_CONTAINS(page_get(port, "/").head, "frame-ancestors 'none'");
  const char *elsewhere = "Origin: http://other.example\r\n";
  ck_assert_int_eq(page_read(page_send(port, "GET /trials", "Host: other.example\r\n", "")).status,
                   HTTP_FORBIDDEN);
  ck_assert_int_eq(page_read(page_send(port, "POST /drive/sit", elsewhere, "1")).status,
                   HTTP_FORBIDDEN);
  ck_assert_int_eq(page_get(port, "/drive/sit").status, HTTP_WRONG_METHOD);
  ck_assert_int_eq(page_read(page_send(port, "PUT /", "", "")).status, HTTP_WRONG_METHOD);

  const char *command =
      formatted("/drive/command?ticket=%s", page_post(port, "/drive/sit", "1").body);
  ck_assert_int_eq(
      page_read(page_send(port, formatted("POST %s", command), elsewhere, "a;")).status,
      HTTP_FORBIDDEN);
  ck_assert_int_eq(page_post(port, "/drive/command", "a;").status, HTTP_FORBIDDEN);
  ck_assert_int_eq(page_post(port, "/drive/command?ticket=", "a;").status, HTTP_FORBIDDEN);
  ck_assert_int_eq(page_post(port, command, formatted("%*s", HTTP_BODY_LIMIT + 1, "a;")).status,
                   HTTP_TOO_LARGE);
  ck_assert_ptr_null(strstr(page_get(port, "/trials/2").body, "\"from\":0"));
  ck_assert_int_eq(page_post(port, command, formatted("%*s", HTTP_BODY_LIMIT, "a;")).status,
                   HTTP_NO_CONTENT);
  ck_assert_int_eq(shell_stop(view, SIGINT).status, 0);
}

TEST(only_the_named_files_are_served) {
  static const char *const paths[] = {"/Makefile",          "/../Makefile",  "/trials/../Makefile",
                                      "/%2e%2e/Makefile",   "/trials/2",     "/trials/-1",
                                      "/trials/1/Makefile", ("/" VERSION_1), "/trials/4294967297"};
  Started view = shell_start("syrtis view -p 0 " VERSION_1);
  int port = page_port(view.out_path);
  ASSERT_CONTAINS(page_get(port, "/trials/1").body, "syrtis-recording");
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    ck_assert_msg(page_get(port, paths[i]).status == HTTP_NOT_FOUND, "%s is served", paths[i]);
  ck_assert_int_eq(page_get(port, "/trials/1?from=-5").status, HTTP_NO_CONTENT);
  ck_assert_int_eq(page_get(port, "/trials/1?from=99999999999999999999").status, HTTP_NO_CONTENT);
  ck_assert_int_eq(shell_stop(view, SIGTERM).status, 0);
}

TEST(a_full_server_answers_again_once_its_pages_leave) {
  Started view = shell_start("syrtis view -p 0 " VERSION_1);
  int port = page_port(view.out_path);
  Peer pages[HTTP_CONNECTION_LIMIT];
  for (int i = 0; i < HTTP_CONNECTION_LIMIT; i++)
    pages[i] = peer_connect(port);
  Peer *last = &pages[HTTP_CONNECTION_LIMIT - 1];
  peer_send(last, "GET /nothing HTTP/1.1\r\nHost: localhost\r\n\r\n");
  ck_assert_ptr_nonnull(peer_next(last)); /* up to the ";" of the content's type */
  /* They all leave in one moment, so that nothing else is left to wake the server. */
  kill(view.pid, SIGSTOP);
  for (int i = 0; i < HTTP_CONNECTION_LIMIT; i++)
    peer_close(&pages[i]);
  kill(view.pid, SIGCONT);
  ck_assert_int_eq(page_get(port, "/trials").status, HTTP_OK);
  ck_assert_int_eq(shell_stop(view, SIGINT).status, 0);
}

TEST(a_taken_port_is_named) {
  int port = 0;
  peer_listen(&port);
  Finished view = shell_run("syrtis view -p %d " VERSION_1, port);
  ck_assert_int_eq(view.status, 1);
  ASSERT_CONTAINS(view.err, formatted("port %d: Address already in use", port));
  ASSERT_CONTAINS(shell_run("syrtis match --view-at x --bot field " DASH).err, "ADDRESS:PORT");
}

TEST(an_export_holds_no_text_of_its_recordings_as_markup) {
  const char *path = scratch_path("\"><img src=x>.gz");
  shell_run("syrtis match --lockstep --bot '<img src=y>=field' --record '%s' " DASH, path);
  Finished view = shell_run("syrtis view -o - '%s'", path);
  ck_assert_int_eq(view.status, 0);
  ck_assert_ptr_null(strstr(view.out, "<img"));
}
