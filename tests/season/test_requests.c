/* Requests with random changes. Set REQUESTS for a longer run. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "tests/season/support.h"

static const char *const paths[] = {"/",
                                    "/api/standings",
                                    "/api/season",
                                    "/api/team",
                                    "/games/1.html?key=0123456789abcdef0123456789abcdef",
                                    "/kits/python.zip",
                                    "/kits/bot.deja",
                                    "/api/submissions?name=bot.txt",
                                    "/api/submissions/1",
                                    "/api/submissions/1/restore",
                                    "/api/games?before=3&unrated=1",
                                    "/api/games/1/output",
                                    "/api/challenges?rival=random"};

static const char *const pieces[] = {"",
                                     "0",
                                     "-1",
                                     "9223372036854775807",
                                     "99999999999999999999",
                                     "%00",
                                     "%ff",
                                     "%0a",
                                     "%e2%80%ae",
                                     "%22%3c%5c",
                                     "%",
                                     "/",
                                     "../",
                                     "?",
                                     "&",
                                     "=",
                                     "'",
                                     "+",
                                     "%25s%25n",
                                     "\xc3"};

/* The first character stays. */
static const char *changed(Random *random, const char *text) {
  for (int changes = random_between(random, 0, 2); changes; changes--) {
    int length = (int)strlen(text);
    int start = random_between(random, 1, length);
    int end = random_between(random, 0, 1) ? start : random_between(random, start, length);
    const char *piece = pieces[random_between(random, 0, COUNT_OF(pieces) - 1)];
    text = formatted("%.*s%s%s", start, text,
                     repeated(piece, random_between(random, 0, 9) ? 1 : 40), text + end);
  }
  return text;
}

TEST(any_request_gets_a_sound_answer) {
  const char *token = add_team("A");
  Served season = serve_season("--bot random tictactoe");
  await_verdict(season, token, upload(season, token, "bot.py", tictactoe_bot("pass")));
  Random random = random_seeded(1, 0);
  const char *count = getenv("REQUESTS");
  for (long left = count ? strtol(count, NULL, 10) : 1000; left; left--) {
    const char *line =
        formatted("%s %s", random_between(&random, 0, 2) ? "GET" : "POST",
                  changed(&random, paths[random_between(&random, 0, COUNT_OF(paths) - 1)]));
    const char *shown = random_between(&random, 0, 4) ? token : changed(&random, token);
    Answer answer = ask(season, shown, line, *line == 'P' ? "no bot" : "");
    ck_assert_msg(answer.status >= 200 && answer.status < 500, "%s: %d", line, answer.status);
    if (!strstr(answer.head, "Content-Type: application/json"))
      continue;
    cJSON *json = cJSON_Parse(answer.body);
    ck_assert_msg(json && span_utf8_length(span_of(answer.body)) == strlen(answer.body), "%s: %s",
                  line, answer.body);
    cJSON_Delete(json);
  }
  stop_season(season);
}
