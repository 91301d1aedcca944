#include "tests/hosting/support.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

const char *store_path(void) {
  return scratch_path("round.db");
}

const char *solo_map(const char *name) {
  return scratch_file(
      formatted("%s.json", name),
      "{\"game\": \"mastermind\", \"pegs\": 1, \"colours\": 2, \"guesses\": 2, \"secrets\": 1}");
}

const char *add_team(const char *name) {
  Text word = {0};
  text_add_shell_word(&word, name);
  Finished added = shell_run("syrtis host --store %s --team %s", store_path(), word.data);
  text_free(&word);
  ck_assert_msg(!added.status, "%s", added.err);
  const char *token = formatted("%.32s", added.out + strlen("token "));
  ck_assert_str_eq(added.out, formatted("token %s %s\n", token, name));
  return token;
}

Hosted start_host(const char *arguments) {
  Hosted host = {.process = shell_start("syrtis host --store %s -p 0 %s", store_path(), arguments)};
  host.port = shell_await_port(host.process);
  host.page_port = (int)strtol(
      shell_await_text(host.process.out_path, "standings at http://127.0.0.1:"), NULL, 10);
  /* The store is free for other commands once the host answers. */
  fetch_page(host, "/");
  return host;
}

Peer knock(Hosted host, const char *token) {
  Peer peer = peer_connect(host.port);
  peer_send(&peer, formatted("token %s;", token));
  return peer;
}

void expect_answer(Hosted host, const char *token, const char *answer) {
  Peer peer = knock(host, token);
  ck_assert_pstr_eq(peer_next(&peer), answer);
  peer_close(&peer);
}

Finished play_as(Hosted host, const char *token, const char *arguments) {
  return shell_run("syrtis connect --token %s %s 127.0.0.1 %d", token, arguments, host.port);
}

const char *fetch_page(Hosted host, const char *path) {
  Peer browser = peer_connect(host.page_port);
  peer_send(&browser, formatted("GET %s HTTP/1.0\r\n\r\n", path));
  Text response = {0};
  for (const char *piece; (piece = peer_next(&browser));)
    text_add(&response, piece);
  text_add_span(&response, text_span(&browser.pending));
  peer_close(&browser);
  return keep(response.data);
}

const char *await_page(Hosted host, const char *path, const char *part) {
  enum { TRIES = 1000, PAUSE_US = 20000 };
  const char *page = fetch_page(host, path);
  for (int tries = 1; tries < TRIES && !strstr(page, part); tries++) {
    usleep(PAUSE_US);
    page = fetch_page(host, path);
  }
  ASSERT_CONTAINS(page, part);
  return page;
}

void stop_host(Hosted host) {
  Finished stopped = shell_stop(host.process, SIGTERM);
  ck_assert_msg(!stopped.status, "%s", stopped.err);
}

const char *refusal(const char *arguments) {
  /* A host that starts after all would serve for ever. */
  Finished host = shell_run("timeout 20 syrtis host --store %s -p 0 %s", store_path(), arguments);
  ck_assert_int_ne(host.status, 0);
  ck_assert_str_eq(host.out, "");
  return host.err;
}

const char *standings_with(const char *options) {
  Finished shown = shell_run("syrtis standings %s %s", options, store_path());
  ck_assert_msg(!shown.status, "%s", shown.err);
  return shown.out;
}
