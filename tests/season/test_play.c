#include "server/contest/season/matchmaker.h"
#include "server/games/games.h"
#include "tests/season/support.h"

#include <signal.h>

/* A generated opening may be over before each seat has moved. */
#define EMPTY_BOARD "tictactoe/standard"
#define ONE_CODE "{\"game\": \"mastermind\", \"pegs\": 3, \"colours\": 4, \"secrets\": 1}"

static const char *state_of(Served season, const char *token, int id) {
  return string_at(await_verdict(season, token, id), "state");
}

static const char *query(const char *sql) {
  Finished finished = run_beside("python3 -c 'import sqlite3, sys; print(*sqlite3.connect("
                                 "\"season.db\").execute(sys.argv[1]))' \"%s\"",
                                 sql);
  ck_assert_msg(!finished.status, "%s", finished.err);
  return finished.out;
}

static void close_season(Served season, int rounds) {
  run_beside("syrtis season --store season.db --until now --final-rounds %d", rounds);
  await_answer(season, NULL, "/api/season", "\"phase\":\"finished\"");
}

TEST(a_bot_that_fails_is_rejected_with_its_log_and_the_last_good_one_plays_on) {
  const char *token = add_team("A");
  Served season = serve_season("--bot random --trial-time 1 tictactoe");
  int good = upload(season, token, "bot.py", tictactoe_bot("pass"));
  const char *const failures[][3] = {
      {"bot.c", "int main(void) { return missing; }", "undeclared"},
      {"bot.py", tictactoe_bot("1 / 0"), "ZeroDivisionError"},
      {"bot.py", tictactoe_bot("time.sleep(4)"), "more than 1 s in all"},
      {"bot.zip", "no archive", "Rejected: "},
  };
  for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
    const cJSON *bad =
        await_verdict(season, token, upload(season, token, failures[i][0], failures[i][1]));
    ck_assert_str_eq(string_at(bad, "state"), "rejected");
    ASSERT_CONTAINS(string_at(bad, "log"), failures[i][2]);
  }
  ck_assert_str_eq(state_of(season, token, good), "playing");
  ck_assert_double_eq(number_at(await_trials(season, "A", 1), "version"), 1);
  stop_season(season);
}

TEST(the_same_bot_again_has_the_games_that_it_had) {
  const char *token = add_team("A");
  Served season = serve_season("--bot champion tictactoe");
  int first = upload(season, token, "bot.py", tictactoe_bot("pass"));
  double trials = number_at(await_trials(season, "A", 3), "trials");
  ck_assert_str_eq(state_of(season, token, upload(season, token, "bot.py", tictactoe_bot("0"))),
                   "playing");
  ck_assert_str_eq(state_of(season, token, first), "replaced");
  ck_assert_int_eq(ask(season, token, "POST /api/submissions/1/restore", "").status, 201);
  ck_assert_double_ge(number_at(await_verdict(season, token, 3), "trials"), trials);
  stop_season(season);
  ck_assert_str_eq(query("SELECT count(DISTINCT entry) FROM submissions"), "(2,)\n");
}

TEST(it_idles_once_the_order_is_clear_and_keeps_its_recordings_to_their_budget) {
  Served season = serve_season("--bot champion --bot random --recording-disk 0 " EMPTY_BOARD);
  await_trials(season, "champion", LEAST_GAMES);
  await_answer(season, NULL, "/api/season", "\"playing\":0");
  const cJSON *best = ask_json(season, NULL, "/api/standings")->child;
  ck_assert_str_eq(string_at(best, "bot"), "champion");
  ck_assert_double_lt(number_at(best, "trials"), MOST_GAMES / 5.0);
  ck_assert_int_eq(page_get(season.port, "/games/1.html").status, 410);
  stop_season(season);
}

TEST(a_kill_loses_nothing_and_the_final_is_balanced_and_frozen) {
  const char *tokens[] = {add_team("A"), add_team("=B")};
  const char *options = "--bot champion --bot random --final " EMPTY_BOARD " " EMPTY_BOARD;
  Served season = serve_season(options);
  upload(season, tokens[0], "bot.py", tictactoe_bot("pass"));
  double trials = number_at(await_trials(season, "A", 2), "trials");
  int last = upload(season, tokens[1], "bot.py", tictactoe_bot("0"));
  shell_stop(season.process, SIGKILL);

  run_beside("syrtis season --store season.db --until now --final-rounds 5");
  season = serve_season(options);
  await_answer(season, tokens[0], "/api/games", "\"stage\":\"final\"");
  shell_stop(season.process, SIGKILL);
  ASSERT_CONTAINS(run_beside("syrtis season --store season.db --team C").err, "closed");
  season = serve_season(options);
  await_answer(season, NULL, "/api/season", "\"phase\":\"finished\"");
  ck_assert_str_eq(state_of(season, tokens[1], last), "playing");
  ck_assert_double_ge(number_at(await_verdict(season, tokens[0], 1), "trials"), trials);
  const char *result = page_get(season.port, "/standings.csv").body;
  stop_season(season);
  ck_assert_str_eq(query("SELECT DISTINCT count(*), count(*) OVER () FROM trials JOIN season_maps "
                         "USING (map) WHERE stage = 2 GROUP BY first_entry, second_entry"),
                   "(2, 12)\n");
  ASSERT_CONTAINS(result, "\n1,champion,");
  ASSERT_CONTAINS(result, ",\"'=B\",");
  ck_assert_str_eq(run_beside("syrtis standings --csv season.db").out, result);
  ASSERT_CONTAINS(run_beside("syrtis merge --store other.db season.db").err, "cannot be merged");
  season = serve_season("tictactoe");
  ck_assert_str_eq(page_get(season.port, "/standings.csv").body, result);
  stop_season(season);
  ASSERT_CONTAINS(run_beside("syrtis season --store season.db --until 2999-01-01T00:00Z").err,
                  "can no longer change");
}

static const char *listed_trials(Served season, const char *token, const char *path) {
  const char *listed = "";
  for (const cJSON *game = ask_json(season, token, path)->child; game; game = game->next)
    listed = formatted("%s%s(%.0f,)", listed, *listed ? " " : "", number_at(game, "trial"));
  return formatted("%s\n", listed);
}

TEST(a_team_s_games_are_listed_newest_first_across_its_versions) {
  const char *tokens[] = {add_team("A"), add_team("B")};
  Served season = serve_season("--bot champion " EMPTY_BOARD);
  for (int i = 0; i < 3; i++) {
    const char *token = tokens[i % 2];
    await_verdict(season, token,
                  upload(season, token, "bot.py", tictactoe_bot(formatted("%d", i))));
    await_trials(season, i % 2 ? "B" : "A", 3);
  }
  ck_assert_int_eq(ask(season, tokens[1], "POST /api/challenges?rival=A", "").status, 202);
  close_season(season, 1);
  const char *sql =
      "SELECT DISTINCT id FROM trials JOIN seats ON trial = id JOIN season_maps USING "
      "(map) WHERE entry IN (SELECT entry FROM submissions WHERE team = 'A') AND %s "
      "ORDER BY id DESC LIMIT 10";
  static const char *const filters[][2] = {{"", "1"},
                                           {"before=9", "id < 9"},
                                           {"unrated=1", "stage = 1"},
                                           {"unrated=1&before=2", "id = 1"}};
  for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
    ck_assert_str_eq(listed_trials(season, tokens[0], formatted("/api/games?%s", filters[i][0])),
                     query(formatted(sql, filters[i][1])));
  ASSERT_CONTAINS(ask(season, tokens[0], "GET /api/games?unrated=1", "").body, "\"rival\":\"B\"");
  stop_season(season);
}

TEST(it_goes_on_when_a_worker_is_killed_and_blames_no_bot) {
  const char *token = add_team("A");
  Served season = serve_season("--jobs 1 --bot champion " EMPTY_BOARD);
  int id = upload(season, token, "bot.py", tictactoe_bot("time.sleep(0.02)"));
  /* Until a kill has come in the middle of a trial. */
  while (!strstr(contents_of(season.process.err_path), "trials to play again: 1"))
    run_beside("kill -KILL $(pgrep -P %d -x syrtis-worker); sleep 0.1", season.process.pid);
  ck_assert_str_eq(state_of(season, token, id), "playing");
  await_trials(season, "A", 2);
  stop_season(season);
  ck_assert_str_eq(query("SELECT count(fault) FROM results"), "(0,)\n");
}

TEST(solo_bots_are_compared_on_one_map_and_seed_that_is_never_used_again) {
  const char *map = scratch_file("code.json", ONE_CODE);
  Served season = serve_season(
      formatted("--bot knuth --bot simple --bot again=simple --final %s %s", map, map));
  await_trials(season, "knuth", 5);
  close_season(season, 4);
  const cJSON *simple = await_trials(season, "simple", 4);
  ck_assert_double_eq(number_at(simple, "rank"),
                      number_at(await_trials(season, "again", 4), "rank"));
  stop_season(season);
  ck_assert_str_eq(query("SELECT DISTINCT stage, count(DISTINCT first_entry), count(*) FROM trials "
                         "JOIN season_maps USING (map) GROUP BY seed ORDER BY stage"),
                   "(0, 2, 2) (2, 3, 3)\n");
}

static int count_games(void) {
  int count = 0;
  while (games[count])
    count++;
  return count;
}

TEST_LOOP(every_game_takes_its_own_kit_as_it_was_downloaded, count_games()) {
  const char *token = add_team("A");
  const Game *game = games[_i];

  Served season = serve_season(formatted("%s:%s", game->name, game->styles->name));
  run_beside("curl -sSf --noproxy '*' -O http://127.0.0.1:%d/kits/c.zip", season.port);
  const cJSON *verdict = await_verdict(season, token, upload_file(season, token, "c.zip"));
  ASSERT_CONTAINS(string_at(verdict, "log"), "Accepted.");
  stop_season(season);
}

TEST(teams_are_added_renewed_and_removed_while_it_runs) {
  Served season = serve_season("--bot random tictactoe");
  const char *old = add_team("A");
  upload(season, old, "bot.py", tictactoe_bot("pass"));
  await_trials(season, "A", 1);
  const char *renewed = run_beside("syrtis season --store season.db --renew A").out;
  ck_assert_int_eq(ask(season, old, "GET /api/team", "").status, 401);
  ck_assert_int_eq(
      ask(season, formatted("%.32s", renewed + strlen("token ")), "GET /api/team", "").status, 200);
  run_beside("syrtis season --store season.db --remove A");
  await_answer(season, NULL, "/api/season", "\"history\":[]");
  ck_assert_int_eq(cJSON_GetArraySize(ask_json(season, NULL, "/api/standings")), 1);
  const char *back = add_team("A");
  await_trials(season, "A", 1);
  ASSERT_CONTAINS(run_beside("syrtis season --store season.db --team random").err, "both called");
  ASSERT_CONTAINS(run_beside("syrtis season --store season.db -p 0 tictactoe").err,
                  "served already");
  close_season(season, 1);
  ASSERT_CONTAINS(ask(season, back, "GET /api/games", "").body, "\"stage\":\"final\"");
  stop_season(season);
}

TEST(a_restart_with_the_old_deadline_keeps_one_that_was_moved) {
  const char *options = "--until 2998-01-01T00:00Z tictactoe";
  stop_season(serve_season(options));
  run_beside("syrtis season --store season.db --until 3000-01-01T00:00Z");
  Served season = serve_season(options);
  ck_assert_double_eq(number_at(ask_json(season, NULL, "/api/season"), "until_ms"), 32503680000e3);
  stop_season(season);
  season = serve_season("--until now tictactoe");
  await_answer(season, NULL, "/api/season", "\"phase\":\"finished\"");
  stop_season(season);
}

TEST(one_writer_can_rate_versions_against_each_other) {
  const char *token = add_team("me");
  Served season = serve_season("--all-versions tictactoe");
  upload(season, token, "bot.py", tictactoe_bot("pass"));
  upload(season, token, "bot.py", tictactoe_bot("0"));
  await_trials(season, "me v1", 2);
  await_trials(season, "me v2", 2);
  stop_season(season);
}

TEST(a_team_sees_its_own_output_and_no_file_of_the_season) {
  const char *tokens[] = {add_team("A"), add_team("B")};
  Served season = serve_season(EMPTY_BOARD);
  upload(season, tokens[0], "bot.py", tictactoe_bot("print('from A', flush=True)"));
  const char *look =
      formatted("print('sees', os.path.exists('%s'), os.path.exists('%s'), flush=True)",
                scratch_path("season.db"), scratch_path("season.db.season/uploads/1"));
  await_verdict(season, tokens[1], upload(season, tokens[1], "bot.py", tictactoe_bot(look)));
  await_trials(season, "A", 1);
  double trial = number_at(ask_json(season, tokens[0], "/api/games")->child, "trial");
  const char *request = formatted("GET /api/games/%.0f/output", trial);
  const char *output = ask(season, tokens[1], request, "").body;
  ASSERT_CONTAINS(output, "sees False False");
  ck_assert(!strstr(output, "from A"));
  ASSERT_CONTAINS(ask(season, tokens[0], request, "").body, "from A");
  ck_assert_int_eq(ask(season, add_team("C"), request, "").status, 404);
  stop_season(season);
}

TEST(it_does_not_start_without_confinement) {
  Finished refused =
      run_beside("mkdir bin && printf '#!/bin/sh\\nexit 1' > bin/bwrap && chmod +x bin/bwrap && "
                 "PATH=$PWD/bin:$PATH syrtis season --store season.db -p 0 --team A tictactoe");
  ck_assert_int_eq(refused.status, 1);
  ASSERT_CONTAINS(refused.err, "cannot confine");
  ck_assert(!strstr(refused.err, "--no-confine"));
  ck_assert_str_eq(refused.out, "");
  ck_assert_int_eq(run_beside("syrtis season --store season.db --no-confine tictactoe").status, 2);
}
