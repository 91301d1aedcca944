#include "common/base/alloc.h"
#include "server/contest/checkup/course.h"
#include "tests/kits/support.h"
#include "tests/support/play.h"

/* A flaw, how long to wait for a silence that it causes, and what must then be said. */
static const struct {
  const char *flaw;
  int think_s;
  const char *verdict, *cause;
} flaws[] = {
    {"numeric", 60, "FAIL  host name", "never connected"},
    {"whole-reads", 60, "FAIL  split messages", "| AssertionError"},
    {"one-a-read", 60, "FAIL  joined messages", "exited with status 1"},
    {"one-run", 60, "FAIL  whole trial", "E ends a run"},
    {"no-reset", 5, "FAIL  whole trial", "no command in its last run"},
    {"answers-bounce", 60, "FAIL  bounces, mishaps", "\"ok;\""},
    {"small-buffer", 60, "FAIL  long messages", "buffer"},
    {"impatient", 60, "FAIL  slow server", "timed out"},
    {"unended", 5, "FAIL  lockstep", "no \";\" to end it"},
    {"2008", 5, "warn  lockstep", "0 to fix"},
    {"newline", 60, "warn  2008 rules", "0 to fix"},
    {"lingers", 60, "warn  exit", "still running"},
};

/* A few at a time, since they spend it waiting. */
TEST_LOOP(each_flaw_is_named, 3) {
  enum { BATCH = COUNT_OF(flaws) / 3 };
  Started checks[BATCH];
  for (int i = 0; i < BATCH; i++)
    checks[i] = shell_start("syrtis check-bot --start-time 100 --think-time %d "
                            "'python3 -I -S tests/kits/flawed_bot.py %s'",
                            flaws[_i * BATCH + i].think_s, flaws[_i * BATCH + i].flaw);
  for (int i = 0; i < BATCH; i++) {
    Finished check = shell_wait(checks[i]);
    ASSERT_CONTAINS(check.out, flaws[_i * BATCH + i].verdict);
    ASSERT_CONTAINS(check.out, flaws[_i * BATCH + i].cause);
    ck_assert_int_eq(check.status, flaws[_i * BATCH + i].verdict[0] == 'F');
  }
}

static const char *expect_clean(Started started) {
  Finished check = shell_wait(started);
  ASSERT_CONTAINS(check.out, "ok    whole trial");
  ASSERT_CONTAINS(check.out, "\n0 to fix");
  ck_assert_int_eq(check.status, 0);
  return check.out;
}

/* This also proves that a timed game's kits play in real time. To save time, the turn-based games
 * share the languages out. */
TEST_LOOP(every_games_kits_pass, game_count()) {
  const Game *game = games[_i];
  int count = game_is_turn_based(game) ? 1 : KIT_LANGUAGE_COUNT;
  Started checks[KIT_LANGUAGE_COUNT];
  for (int i = 0; i < count; i++)
    checks[i] = shell_start(
        "env " STRICT_C "syrtis check-bot --start-time 100 --think-time 60 --game %s %s",
        game->name, new_bot(kit_languages[(_i + i) % KIT_LANGUAGE_COUNT].name, game->name));
  for (int i = 0; i < count; i++)
    ASSERT_CONTAINS(expect_clean(checks[i]),
                    game_is_turn_based(game) ? "ok    lockstep" : "ok    real time");
}

TEST(a_bot_that_does_not_start_is_told_only_that) {
  Finished missing = shell_run("syrtis check-bot ./no-such-bot");
  ck_assert_int_eq(missing.status, 1);
  ASSERT_CONTAINS(missing.out, "not found");
  ASSERT_CONTAINS(missing.out, "1 to fix");
  ASSERT_CONTAINS(shell_run("syrtis check-bot --start-time 0.2 'sleep 600 #'").out,
                  "did not connect within 0.2 s");
}

TEST(the_mishaps_all_happen) {
  Error error;
  const Game *rover = game_named("rover", &error);
  Map *map = course_open(rover, rover->checks.traps[0].course, &error);
  Trial *trial = play_start(map, NULL, 1);
  while (!trial_ended(trial))
    play_send(trial, 0, "a;ok;");
  const char *messages = play_read(trial, 0);
  for (const char *kind = "BCKS"; *kind; kind++)
    ASSERT_CONTAINS(messages, formatted(";%c ", *kind));
  play_free(trial);
  map_free(map);
}
