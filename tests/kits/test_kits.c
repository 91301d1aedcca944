#include "common/base/alloc.h"
#include "tests/kits/support.h"
#include "tests/support/peer.h"
#include "tests/support/play.h"

/* The three bots of a game are one design, so their results must agree to the digit. */
TEST_LOOP(each_kit_is_built_plays_and_draws, game_count()) {
  Text map = {0};
  kit_add_first_map(games[_i], &map);
  const char *first_runs = NULL;
  for (const KitLanguage *language = kit_languages; language < kit_languages + KIT_LANGUAGE_COUNT;
       language++) {
    const char *tapes = scratch_path(language->name);
    const char *bot = new_bot(language->name, games[_i]->name);
    /* Where a game needs an opponent it is a copy, so that one of the two seatings succeeds. */
    bool is_duel = play_map(map.data)->facts.seats > 1;
    Finished match =
        shell_run(STRICT_C "syrtis match --lockstep --json --draw --record %s/ --bot kit=%s %s %s "
                           "| grep '\"bot\":\"kit\"' | grep -o '\"runs\":.*' | sort",
                  tapes, bot, is_duel ? formatted("--bot copy=%s", bot) : "", map.data);
    const char *runs = strstr(match.out, "\"runs\":");
    ck_assert_msg(runs && !strstr(runs, "reason"), "%s: %s%s", language->name, match.out,
                  match.err);
    ASSERT_CONTAINS(runs, "\"success\":true");
    first_runs = first_runs ? first_runs : runs;
    ck_assert_str_eq(runs, first_runs);
    ck_assert(!shell_run("zcat -f %s/* | grep -q 'D [a-z]* [0-9a-f]\\{6\\} '", tapes).status);
  }
  text_free(&map);
}

TEST_LOOP(the_ladders_kit_climbs_as_few_steps_as_the_champion, KIT_LANGUAGE_COUNT) {
  const char *const play = "syrtis match --lockstep --json --bot %s ladders:all:2 long-climbs | "
                           "grep -o '\"runs\":.*' | sort";
  const char *shortest = shell_run(play, "champion").out;
  ASSERT_CONTAINS(shortest, "\"success\":true");
  ck_assert(!strcmp(shell_run(play, new_bot(kit_languages[_i].name, "ladders")).out, shortest));
}

TEST(the_rally_kit_finishes_its_laps_in_every_style) {
  const char *bot = new_bot("c", "rally");
  Finished match =
      shell_run("syrtis match --lockstep --json --bot a=%s --bot b=%s rally:all:1", bot, bot);
  ASSERT_CONTAINS(match.out, "\"outcome\":\"win\"");
  ck_assert_msg(!strstr(match.out, "\"time_ms\":180000") && !strstr(match.out, "reason"), "%.1500s",
                match.out);
}

/* Home lies straight ahead, so that no delay on a busy machine can cost the run. */
TEST_LOOP(the_rover_kit_gets_home_against_the_clock, KIT_LANGUAGE_COUNT) {
  const char *map = scratch_file("near.json", "{\"game\": \"rover\", \"timeLimit\": 600000, "
                                              "\"runs\": [{\"vehicle\": {\"x\": 12, \"y\": 0}}]}");
  Finished match = shell_run(STRICT_C "syrtis match --speed 4 --rules 2008 --json --bot %s %s",
                             new_bot(kit_languages[_i].name, "rover"), map);
  ASSERT_CONTAINS(match.out, "\"outcome\":\"home\"");
}

TEST_LOOP(a_kit_names_what_went_wrong_with_its_server, KIT_LANGUAGE_COUNT) {
  check_complaints(new_bot(kit_languages[_i].name, "tictactoe"), "tictactoe", "I X ;T 0 ...");
}

TEST(kit_folders_are_tournament_entries) {
  for (const KitLanguage *language = kit_languages; language < kit_languages + KIT_LANGUAGE_COUNT;
       language++)
    shell_run("syrtis new-bot --lang %s --game mastermind '%s/my %s'", language->name,
              scratch_path("entries"), language->name);
  Finished league =
      shell_run("syrtis tournament --store %s --entries %s five-secrets >&2 && "
                "syrtis standings --json %s | grep -c '\"successes\":5'",
                scratch_path("league.db"), scratch_path("entries"), scratch_path("league.db"));
  ck_assert_msg(!strcmp(league.out, "3\n"), "%s", league.err);
}

TEST(the_suggested_command_works_in_an_awkward_folder) {
  Finished match = shell_run("syrtis new-bot --game tictactoe \"%s\" | tail -1 | sh",
                             scratch_path("ada's bots/first try/"));
  ASSERT_CONTAINS(match.out, "2 of 2 succeeded");
  ck_assert_ptr_null(strstr(match.out, "no_start"));
  ck_assert_ptr_null(strchr(contents_of(scratch_path("ada's bots/first try/README.md")), '{'));
}

TEST(a_users_file_is_never_overwritten) {
  const char *mine = scratch_file("bot/run", "mine");
  Finished refused = shell_run("syrtis new-bot %s", scratch_path("bot"));
  ck_assert_int_eq(refused.status, 1);
  ASSERT_CONTAINS(refused.err, "run is already there");
  ck_assert_str_eq(contents_of(mine), "mine");
  ck_assert_str_eq(shell_run("ls %s", scratch_path("bot")).out, "run\n");
  ASSERT_CONTAINS(shell_run("syrtis new-bot --lang cobol %s", scratch_path("other")).err,
                  "c, python, javascript");
}
