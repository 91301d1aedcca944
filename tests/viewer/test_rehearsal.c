#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/games.h"
#include "server/referee/rehearsal.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

static void follow(void *rehearsal, const Trial *trial, const TrialEvent *event) {
  rehearsal_follow(rehearsal, trial, event);
}

static Trial *start(const char *map_name, Rehearsal *rehearsal) {
  Error error;
  const Map *map = play_map(map_name);
  const Rules *rules = game_rules(map->game, NULL, &error);
  Trial *trial =
      trial_create(&(TrialSetup){.map = map, .rules = rules, .seed = 3, .lockstep = true});
  trial_observe(trial, follow, rehearsal);
  trial_start(trial);
  return trial;
}

static const struct {
  const char *map, *typed;
  const char *spelled; /* NULL if it is refused */
  const char *reason;
} cases[] = {
    {"ladders/pets", "cot", "go cot;", NULL},
    {"ladders/pets", " Go  COT ; ", "go cot;", NULL},
    {"ladders/pets", "go", NULL, "\"go go\": a step changes"},
    {"ladders/pets", "cxt", NULL, "not in the list"},
    {"ladders/pets", "cot; dot", NULL, "one move at a time"},
    {"ladders/pets", "ok", NULL, "a step changes"},
    {"ladders/pets", "", NULL, "a step changes"},
    {"five-secrets", "guess feff", "guess FEFF;", NULL},
    {"five-secrets", "PEG a", "peg A;", NULL},
    {"garden/seedlings", "Resign", "resign;", NULL},
    {"garden/seedlings", "3 1000", NULL, "cell"},
    {"tictactoe/standard", "4", "mark 4;", NULL},
    {"rover/first-steps", "al", "al;", NULL},
    {"rover/first-steps", "a;;;x", NULL, "illegal command \"x\""},
    {"lander/first-landing", "set 0 1e9", NULL, "the power is out of range"},
    {"platformer/ferries", "jump", NULL, "commands are +KEYS"},
    {"rally/paddock", "l;l", "l;l;", NULL},
    {"rally/paddock", "drive a", NULL, "illegal command"},
};

TEST_LOOP(typed_text_is_spelled_out_or_refused, COUNT_OF(cases)) {
  Rehearsal *rehearsal = rehearsal_create();
  Trial *trial = start(cases[_i].map, rehearsal);
  Text commands = {0};
  Error error = {0};
  bool legal = rehearsal_check(rehearsal, trial, 0, span_of(cases[_i].typed), &commands, &error);
  ck_assert_msg(legal == (cases[_i].spelled != NULL), "%s", error.message);
  if (legal)
    ck_assert_str_eq(text_string(&commands), cases[_i].spelled);
  else
    ASSERT_CONTAINS(error.message, cases[_i].reason);
  text_free(&commands);
  trial_free(trial);
  rehearsal_free(rehearsal);
}

/* A cell is refused exactly when it is taken, so no game is lost by an illegal move. */
TEST_LOOP(a_rehearsal_knows_the_position, 20) {
  Random random = random_seeded((uint64_t)_i, 0);
  Rehearsal *rehearsal = rehearsal_create();
  Trial *trial = start("tictactoe/standard", rehearsal);
  bool taken[9] = {0};
  while (!trial_ended(trial)) {
    int cell = random_between(&random, 0, 8), seat = !trial_awaits(trial, 0);
    Text move = {0};
    Span typed = span_of(formatted("%d", cell));
    ck_assert(rehearsal_check(rehearsal, trial, seat, typed, &move, &(Error){0}) != taken[cell]);
    if (!taken[cell]) {
      trial_receive(trial, seat, span_of("D circle ffffff 0 0 1; ;"));
      trial_receive(trial, seat, text_span(&move));
    }
    taken[cell] = true;
    text_free(&move);
  }
  for (int seat = 0; seat < 2; seat++)
    ck_assert_str_eq(trial_result(trial, seat)->runs[0].reason, "");
  trial_free(trial);
  rehearsal_free(rehearsal);
}

TEST(every_game_has_a_guide) {
  for (const Game *const *game = games; *game; game++)
    ck_assert_ptr_nonnull((*game)->guide);
}
