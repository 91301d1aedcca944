/* What holds for each of the four games. */
#include "client/runtime/player.h"
#include "server/games/scene/shapes.h"
#include "tests/puzzles/support.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static const struct {
  const char *map, *rival;
} puzzles[] = {{"tictactoe/standard", "random"},
               {"mastermind:small:3", "simple"},
               {"pets", "greedy"},
               {"seedlings", "greedy"},
               {"runes", "greedy"}};

TEST_LOOP(champion_beats_its_rival_over_real_sockets, COUNT_OF(puzzles)) {
  Finished match = shell_run("syrtis match --json --seeds 3 --bot champion --bot %s %s",
                             puzzles[_i].rival, puzzles[_i].map);
  ck_assert_msg(!match.status, "%s", match.err);
  ck_assert_ptr_null(strstr(match.out, "reason"));
  double lead = 0;
  Span rest = span_of(match.out);
  for (Span line; span_line(&rest, &line);) {
    cJSON *result = cJSON_ParseWithLength(line.data, line.length);
    double score = cJSON_GetObjectItem(result, "score")->valuedouble;
    lead += strcmp(cJSON_GetObjectItem(result, "bot")->valuestring, "champion") ? score : -score;
    cJSON_Delete(result);
  }
  ck_assert_double_gt(lead, 0);
}

TEST_LOOP(recordings_verify, COUNT_OF(puzzles)) {
  const char *folder = scratch_path("recordings");
  Finished check = shell_run("syrtis match --bot champion --bot %s --record %s/ %s && "
                             "for file in %s/*; do syrtis replay --verify $file || exit; done",
                             puzzles[_i].rival, folder, puzzles[_i].map, folder);
  ck_assert_msg(!check.status, "%s", check.err);
  ASSERT_CONTAINS(check.out, "verified");
}

static const char *random_click(const Scene *scene, Random *random) {
  Span chosen = {"", 0};
  int seen = 0;
  for (size_t i = 0; i < scene->shape_count; i++)
    if (scene->shapes[i].click.length && !random_between(random, 0, seen++))
      chosen = scene_string(scene, scene->shapes[i].click);
  ck_assert_int_gt(seen, 0);
  return formatted("%.*s", (int)chosen.length, chosen.data);
}

TEST_LOOP(clicks_alone_play_a_whole_trial_without_an_illegal_move, COUNT_OF(puzzles)) {
  const Map *map = play_map(puzzles[_i].map);
  Trial *trial = play_start(map, NULL, 1);
  Random random = random_seeded(1, 0);
  Scene scene = {0};
  for (;;) {
    scene_clear(&scene);
    trial_draw_frame(trial, &scene);
    if (trial_ended(trial))
      break;
    play_send(trial, trial_awaits(trial, 0) ? 0 : 1, random_click(&scene, &random));
    play_read(trial, 0);
  }
  scene_free(&scene);
  for (int seat = 0; seat < map->facts.seats; seat++)
    for (int run = 0; run < map->facts.runs; run++)
      ck_assert_str_eq(trial_result(trial, seat)->runs[run].reason, "");
}

TEST_LOOP(every_style_and_shipped_map_loads_and_draws, 4) {
  const char *game = (const char *[]){"tictactoe", "mastermind", "ladders", "garden"}[_i];
  Finished check = shell_run("syrtis map check %s %s:all:1-2 && syrtis map render %s", game, game,
                             puzzles[_i].map);
  ck_assert_msg(!check.status, "%s", check.err);
  ASSERT_CONTAINS(check.out, "</svg>");
}

TEST_LOOP(bots_refuse_nonsense_with_its_cause, 12) {
  static const char *const cases[][3] = {
      {"tictactoe", "I X ;T 0 XXXOO.... ;", "over"},
      {"tictactoe", "I X ;T 0 ;", "nine of"},
      {"mastermind", "I 99 6 10 ;", "1 to 8 pegs"},
      {"mastermind", "I 2 2 9 ;T 0 ZZ 0 0 ;", "the answer to the guess"},
      {"mastermind", "I 2 2 9 ;T 0 AA 0 2 ;", "no code fits"},
      {"mastermind", "I 2 2 1 ;T 0 AA 0 0 ;", "more guesses"},
      {"ladders", "I 9 Cat ;", "from a to z"},
      {"ladders", "I 9 cat toad ;T 0 cat toad ;", "one length"},
      {"ladders", "I 9 cat dog ;T 0 cat dog ;", "without neighbours"},
      {"garden", "I letters ;T 0 FF ;", "91 cells"},
      {"garden", "I pictures ;S Z 40 40 00 ;", "unknown tile"},
      {"garden", "I pictures ;P 99999 99999 00 ;", "440 by 390"}};
  Player player = {.strategy_name = "champion"};
  Error error;
  const char *bytes = formatted("G %s lockstep ;%s", cases[_i][0], cases[_i][1]);
  ck_assert(!player_receive(&player, span_of(bytes), &error));
  ASSERT_CONTAINS(error.message, cases[_i][2]);
  player_free(&player);
}
