#include "tests/kits/support.h"

#include "common/base/alloc.h"
#include "tests/support/peer.h"

int game_count(void) {
  int count = 0;
  while (games[count])
    count++;
  return count;
}

const char *new_bot(const char *language, const char *game) {
  const char *folder = scratch_path(formatted("%s-%s", game, language));
  Finished made = shell_run("syrtis new-bot --lang %s --game %s %s", language, game, folder);
  ck_assert_msg(!made.status, "%s", made.err);
  return formatted("%s/run", folder);
}

void check_complaints(const char *run, const char *game, const char *cut_opening) {
  const char *const cases[][2] = {
      {"G lander lockstep ;", formatted("this bot plays %s", game)},
      {formatted("G %s lockstep ;! too_slow no reply ;", game), "too_slow no reply"},
      {formatted("G %s lockstep ;%s", game, cut_opening), "before the trial ended"}};
  int port = 0;
  int listener = peer_listen(&port);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Started bot = shell_start("env " STRICT_C "%s localhost %d", run, port);
    Peer server = peer_accept(listener);
    peer_send(&server, cases[i][0]);
    peer_close(&server);
    Finished finished = shell_wait(bot);
    ck_assert_int_eq(finished.status, 1);
    ASSERT_CONTAINS(finished.err, cases[i][1]);
  }
}
