#include "server/referee/rehearsal.h"

#include "common/base/alloc.h"
#include "server/games/turns.h"

/* A poll stops at a bare ";", so commands after one wait for later replies. */
enum { TIMED_REPLIES = 8 };

struct Rehearsal {
  Text moves; /* of all seats in turn, each with its ";" */
};

Rehearsal *rehearsal_create(void) {
  return NEW(Rehearsal, 1);
}

void rehearsal_free(Rehearsal *rehearsal) {
  text_free(&rehearsal->moves);
  free(rehearsal);
}

void rehearsal_follow(Rehearsal *rehearsal, const Trial *trial, const TrialEvent *event) {
  if (event->kind == TRIAL_RECEIVED && game_is_turn_based(trial_setup(trial)->map->game) &&
      wire_ends_reply(wire_classify((Span){event->text.data, event->text.length - 1}), true))
    text_add_span(&rehearsal->moves, event->text);
}

static void reply(Trial *scratch, int seat, Span bytes) {
  text_truncate(trial_output(scratch, seat), 0);
  trial_receive(scratch, seat, bytes);
}

static bool play_out(const Rehearsal *rehearsal, const Trial *trial, int seat, Span commands,
                     Error *error) {
  TrialSetup setup = *trial_setup(trial);
  setup.lockstep = true;
  setup.latency_ms = 0;
  Trial *scratch = trial_create(&setup);
  trial_start(scratch);
  Span moves = text_span(&rehearsal->moves);
  for (Span move; wire_next(&moves, &move);)
    reply(scratch, !trial_awaits(scratch, 0), (Span){move.data, move.length + 1});
  const RunResult *result = &trial_result(scratch, seat)->runs[trial_now(scratch).run];
  reply(scratch, seat, commands);
  for (int i = 0;
       !game_is_turn_based(setup.map->game) && i < TIMED_REPLIES * setup.map->facts.seats; i++)
    reply(scratch, i % setup.map->facts.seats, span_of("ok;"));
  bool legal = !*result->reason || FAIL(error, "%s", result->reason);
  trial_free(scratch);
  return legal;
}

/* What the trial would get from a person who shares the seat. */
static void merge_alone(const Teamwork *teamwork, Span commands, Text *merged) {
  void *state = alloc_zeroed(1, teamwork->state_size);
  for (Span command; wire_next(&commands, &command);)
    if (!teamwork->merge(state, true, span_trim(command), merged))
      text_add_span(merged, (Span){command.data, command.length + 1});
  free(state);
}

static bool is_of_a_key(const Game *game, const char *commands) {
  for (const KeyBinding *key = game->keys; key && key->key; key++)
    if (!strcmp(commands, key->press) || (key->release && !strcmp(commands, key->release)))
      return true;
  return false;
}

bool rehearsal_check(const Rehearsal *rehearsal, const Trial *trial, int seat, Span typed,
                     Text *commands, Error *error) {
  const Game *game = trial_setup(trial)->map->game;
  typed = span_trim(typed);
  if (typed.length && typed.data[typed.length - 1] == ';')
    typed.length--;
  if (!game->turn_rules)
    text_add_span(commands, typed);
  else if (!turns_spell_move(game->turn_rules, typed, commands, error))
    return false;
  text_add_char(commands, ';');
  if (is_of_a_key(game, text_string(commands)))
    return true;
  Text merged = {0};
  if (game->teamwork)
    merge_alone(game->teamwork, text_span(commands), &merged);
  bool legal =
      play_out(rehearsal, trial, seat, text_span(game->teamwork ? &merged : commands), error);
  text_free(&merged);
  return legal;
}
