#include "server/web/season/replay.h"
#include "tests/season/support.h"

static const char *seen_by(int seat) {
  static const char lines[] =
      "{\"run\":1}\n"
      "{\"t\":0,\"to\":1,\"text\":\"T 0 ,\\\"from\\\":0;\"}\n"
      "{\"t\":0,\"from\":0,\"text\":\"draw first\"}\n"
      "{\"t\":0,\"from\":1,\"base64\":\"AA==\",\"text\":\"draw second\"}\n"
      "{\"t\":5,\"fault\":1,\"outcome\":\"illegal\",\"text\":\"quotes second\"}\n"
      "{\"t\":5,\"results\":[{\"score\":0},{\"score\":2,\"reason\":\"blames second\"}]}\n";
  Text out = {0};
  replay_add_lines(&out, span_of(lines), seat);
  ASSERT_CONTAINS(out.data, "\"to\":1");
  ASSERT_CONTAINS(out.data, "{\"score\":2");
  return keep(out.data);
}

TEST(what_a_bot_sent_is_shown_to_its_seat_alone) {
  ck_assert(!strstr(seen_by(NO_SEAT), "first") && !strstr(seen_by(NO_SEAT), "second"));
  ck_assert(strstr(seen_by(0), "draw first") && !strstr(seen_by(0), "second"));
  ck_assert(!strstr(seen_by(1), "first"));
  ASSERT_CONTAINS(seen_by(1), "draw second");
  ASSERT_CONTAINS(seen_by(1), "blames second");
}

TEST(a_key_opens_one_seat_of_one_trial_of_one_season) {
  Fingerprint keys[] = {replay_key(1, 1, 1), replay_key(1, 1, 0), replay_key(1, 11, 1),
                        replay_key(11, 1, 1)};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    for (size_t k = 0; k < i; k++)
      ck_assert_str_ne(keys[i].hex, keys[k].hex);
}

TEST(requests_for_several_games_at_once_each_get_their_own) {
  enum { KINDS = 3, REQUESTS = 3 * KINDS };
  const char *token = add_team("A");
  Served season = serve_season("--bot random tictactoe/standard");
  const cJSON *verdict =
      await_verdict(season, token, upload(season, token, "bot.py", tictactoe_bot("pass")));
  await_trials(season, "A", 1);
  const char *lines[KINDS] = {"GET /games/1.html", "GET /games/2.html",
                              formatted("GET /%s", string_at(verdict, "link"))};
  const char *alone[KINDS];
  for (int i = 0; i < KINDS; i++)
    alone[i] = ask(season, NULL, lines[i], "").body;
  ck_assert(strcmp(alone[0], alone[1]) != 0 && strcmp(alone[0], alone[2]) != 0);
  Peer browsers[REQUESTS];
  for (int i = 0; i < REQUESTS; i++)
    browsers[i] = page_send(season.port, lines[i % KINDS], "", "");
  for (int i = 0; i < REQUESTS; i++)
    ck_assert(!strcmp(page_read(browsers[i]).body, alone[i % KINDS]));
  Peer unanswered = page_send(season.port, lines[0], "", "");
  stop_season(season);
  peer_close(&unanswered);
}
