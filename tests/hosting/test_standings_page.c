#include "common/base/alloc.h"
#include "tests/hosting/support.h"

#include <signal.h>

#define SEED "987654321"

TEST(a_name_stays_text_in_the_page_the_csv_and_the_sql) {
  const char *names[] = {"<script>alert(1)</script>", "=HYPERLINK(\"x\"),1",
                         "'); DROP TABLE results; --", "%s%n \xc3\xa9"};
  Hosted host = start_host(formatted("--title '<b>' %s", solo_map("a")));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    ck_assert_int_eq(play_as(host, add_team(names[i]), "--bot champion").status, 0);
  const char *json = await_page(host, "/standings.json", formatted("\"bot\":\"%s\"", names[3]));
  ASSERT_CONTAINS(json, "\"bot\":\"'); DROP TABLE results; --\"");
  const char *page = fetch_page(host, "/");
  ASSERT_CONTAINS(page, "&#60;script&#62;alert(1)&#60;/script&#62;");
  ASSERT_CONTAINS(page, "<h1>&#60;b&#62;</h1>");
  ck_assert_ptr_null(strstr(strstr(page, "<main>"), "<script"));
  ck_assert_ptr_null(strstr(strstr(fetch_page(host, "/team?id=1"), "<main>"), "<script"));
  ASSERT_CONTAINS(fetch_page(host, "/standings.csv"), ",\"'=HYPERLINK(\"\"x\"\"),1\",");
  ck_assert_int_eq(shell_stop(host.process, SIGINT).status, 0);
  ck_assert_str_eq(shell_run("syrtis standings --trials %s | wc -l", store_path()).out, "4\n");
}

TEST(only_the_organiser_sees_maps_and_the_seed_until_the_round_closes) {
  const char *token = add_team("ares");
  const char *arguments = formatted("-v --seed " SEED " %s", solo_map("hidden-name"));
  Hosted host = start_host(arguments);
  Peer team = knock(host, token);
  peer_send(&team, "guess Z;");
  while (peer_next(&team))
    ck_assert_ptr_null(strstr(team.message.data, SEED));
  peer_close(&team);
  await_page(host, "/", "1 illegal");
  const char *const paths[] = {"/",
                               "/standings.csv",
                               "/standings.json",
                               "/standings.jsonl",
                               "/trials",
                               "/team?id=1",
                               "/maps/1/map.json",
                               "/maps/1/picture.svg",
                               "/organiser//trials",
                               "/organiser/00000000000000000000000000000000/trials"};
  const char *const secrets[] = {SEED, "hidden-name", "pegs", "<svg", "guess Z"};
  for (size_t path = 0; path < COUNT_OF(paths); path++)
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
      ck_assert_msg(!strstr(fetch_page(host, paths[path]), secrets[i]), "%s shows %s", paths[path],
                    secrets[i]);
  const char *key = shell_await_text(host.process.out_path, "/organiser/");
  ASSERT_CONTAINS(fetch_page(host, formatted("/organiser/%.32s/trials", key)), "hidden-name");
  ck_assert_ptr_null(strstr(shell_stop(host.process, SIGINT).out, SEED));

  shell_stop(start_host(formatted("--close --attempts 2 %s", arguments)).process, SIGINT);
  host = start_host(arguments);
  expect_answer(host, token, "! refused the round is closed ;");
  ASSERT_CONTAINS(fetch_page(host, "/"), "hidden-name");
  ASSERT_CONTAINS(fetch_page(host, "/maps/1/map.json"), "pegs");
  ASSERT_CONTAINS(fetch_page(host, "/maps/1/picture.svg"), "<svg");
  ASSERT_CONTAINS(fetch_page(host, "/maps/2/map.json"), " 404 ");
  ck_assert_int_eq(shell_stop(host.process, SIGINT).status, 0);
}

static const char *seed_of_trial(const char *team) {
  Hosted host = start_host(formatted("--record %s %s", scratch_path("tapes"), solo_map("a")));
  play_as(host, add_team(team), "--bot champion");
  shell_stop(host.process, SIGINT);
  const char *line =
      shell_run("syrtis standings --reveal --trials %s | grep '\"%s\"'", store_path(), team).out;
  ASSERT_CONTAINS(line, "/tapes/");
  const char *seed = strstr(line, "\"seed\":");
  return formatted("%.*s", (int)strcspn(seed, ","), seed);
}

TEST(the_seed_is_random_and_the_same_for_every_team) {
  const char *first = seed_of_trial("ares");
  ck_assert_str_eq(seed_of_trial("hebe"), first);
  shell_run("rm %s", store_path());
  ck_assert_str_ne(seed_of_trial("ares"), first);
}

TEST(the_json_is_one_document) {
  add_team("ares");
  add_team("hebe");
  Hosted host = start_host(solo_map("a"));
  const char *body =
      scratch_file("body.json", strstr(fetch_page(host, "/standings.json"), "\r\n\r\n"));
  ck_assert_str_eq(shell_run("python3 -c 'import json, sys; print([each[\"bot\"] for each in "
                             "json.load(sys.stdin)])' < %s",
                             body)
                       .out,
                   "['ares', 'hebe']\n");
  ASSERT_CONTAINS(fetch_page(host, "/standings.jsonl"), standings_with("--json"));
  stop_host(host);
}

TEST(a_page_that_has_not_changed_is_not_sent_again) {
  const char *token = add_team("ares");
  Hosted host = start_host(solo_map("a"));
  const char *tag = strstr(fetch_page(host, "/"), "ETag: ") + strlen("ETag: ");
  const char *ask = formatted(
      "curl -s -o /dev/null -w '%%{http_code}' -H 'If-None-Match: %.*s' http://127.0.0.1:%d/",
      (int)strcspn(tag, "\r"), tag, host.page_port);
  ck_assert_str_eq(shell_run("%s", ask).out, "304");
  play_as(host, token, "--bot champion");
  await_page(host, "/", "<td>1 of 1<td>1 of 1");
  ck_assert_str_eq(shell_run("%s", ask).out, "200");
  ASSERT_CONTAINS(fetch_page(host, "/team?id=2"), " 404 ");
  ASSERT_CONTAINS(fetch_page(host, "/team?id=x"), " 404 ");
  stop_host(host);
}
