/* What a round shows while it is open, and that it stays as it is once closed. */
#include "common/base/alloc.h"
#include "tests/hosting/support.h"

#include <signal.h>
#include <sys/stat.h>

#define SEED "987654321"

static const char *everything_shown(void) {
  Finished shown = shell_run("cd %s && for form in '' --json --csv --html --trials '--site "
                             "out/site --reports out/own'; do "
                             "syrtis standings $form round.db 2>&1 || exit; done; find out; find "
                             "out -type f -exec cat {} +",
                             scratch_path("."));
  ck_assert_msg(!shown.status, "%s", shown.out);
  return shown.out;
}

static void close_round(void) {
  ck_assert_int_eq(shell_run("syrtis host --store %s --close", store_path()).status, 0);
}

TEST(no_report_shows_a_map_or_the_seed_until_the_round_is_closed) {
  const char *token = add_team("ares");
  Hosted host = start_host(
      formatted("--seed " SEED " --record %s %s", scratch_path("tapes"), solo_map("hidden-name")));
  Peer team = knock(host, token);
  peer_send(&team, "guess Z;");
  while (peer_next(&team)) {
  }
  peer_close(&team);
  stop_host(host);
  const char *const secrets[] = {SEED, "hidden-name", "trial-", "guess Z"};
  const char *open = everything_shown();
  ASSERT_CONTAINS(open, "\"outcome\":\"illegal\"");
  ASSERT_CONTAINS(standings_with("--reveal --trials"), SEED);
  close_round();
  const char *closed = everything_shown();
  for (size_t i = 0; i < COUNT_OF(secrets); i++) {
    ck_assert_msg(!strstr(open, secrets[i]), "%s is shown", secrets[i]);
    ASSERT_CONTAINS(closed, secrets[i]);
  }
}

static const char *played_round(void) {
  const char *arguments =
      formatted("--teams %s --by-place --title Cup %s %s",
                scratch_file("teams.txt", "ares\nhebe\n"), solo_map("a"), solo_map("b"));
  const char *token = add_team("ares");
  Hosted host = start_host(arguments);
  ck_assert_int_eq(play_as(host, token, "--all --bot champion").status, 0);
  stop_host(host);
  return arguments;
}

TEST(a_closed_round_is_final) {
  const char *arguments = played_round();
  stop_host(start_host(formatted("--close %s", arguments)));
  const char *before = everything_shown();
  const char *maps = formatted("%s %s", solo_map("a"), solo_map("b"));
  const char *const changes[] = {
      "--team late",
      "--remove hebe",
      "--renew ares",
      "--title Other --close",
      "--by-score --close",
      formatted("--seeds 2 %s", maps),
      formatted("--attempts 2 %s", maps),
      formatted("--team late %s", maps),
      solo_map("a"),
      formatted("%s %s", maps, solo_map("c")),
      formatted("%s %s", solo_map("a"),
                scratch_file("edited/b.json", "{\"game\": \"mastermind\"}"))};
  for (size_t i = 0; i < COUNT_OF(changes); i++)
    ASSERT_CONTAINS(refusal(changes[i]), "the round is closed");
  stop_host(start_host(arguments));
  stop_host(start_host(formatted("%s %s", solo_map("b"), solo_map("a"))));
  ck_assert_str_eq(everything_shown(), before);
}

TEST(closing_changes_no_map_and_no_seed) {
  const char *arguments = played_round();
  ASSERT_CONTAINS(refusal(formatted("--close %s", solo_map("a"))), "left out: b");
  ASSERT_CONTAINS(refusal(formatted("--close --seeds 2 %s", arguments)),
                  "cannot also change --seeds");
  Hosted host = start_host(arguments);
  ASSERT_CONTAINS(fetch_page(host, "/"), "The round is open");
  ASSERT_CONTAINS(refusal("--close"), "another host is serving");
  stop_host(host);
}

TEST(the_live_and_the_published_ranking_are_one) {
  played_round();
  Hosted host = start_host(formatted("%s %s %s", solo_map("a"), solo_map("b"), solo_map("a")));
  ASSERT_CONTAINS(standings_with("--json"), "\"bot\":\"hebe\",\"score\":4,");
  ASSERT_CONTAINS(fetch_page(host, "/standings.csv"), standings_with("--csv"));
  ASSERT_CONTAINS(fetch_page(host, "/"), "<h1>Cup</h1>");
  ASSERT_CONTAINS(standings_with("--html"), "<h1>Cup</h1>");
  ASSERT_CONTAINS(standings_with("--by-score --json"), "\"bot\":\"hebe\",\"score\":8,");
  stop_host(host);
}

TEST(a_merged_copy_is_the_same_round_and_joins_no_other) {
  const char *token = add_team("loki");
  const char *arguments = played_round();
  const char *before = standings_with("--reveal --html");
  ck_assert(
      !shell_run("cd %s && umask 022 && mv round.db old.db && syrtis merge --store round.db old.db",
                 scratch_path("."))
           .status);
  struct stat status;
  ck_assert(!stat(store_path(), &status));
  ck_assert_int_eq(status.st_mode & 0777, 0600);
  Hosted host = start_host(arguments);
  ck_assert_str_eq(standings_with("--reveal --html"), before);
  expect_answer(host, token, "welcome 1 ;");
  stop_host(host);
  ASSERT_CONTAINS(shell_run("syrtis merge --store %s %s", store_path(), scratch_path("old.db")).err,
                  "not joined with another");
  close_round();
  ck_assert(!shell_run("cd %s && mv round.db old.db && syrtis merge --store round.db old.db",
                       scratch_path("."))
                 .status);
  ASSERT_CONTAINS(refusal("--team late"), "the round is closed");
}
