#include "server/games/turns.h"

#include "common/wire/faults.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

const Style turns_ink = {.fill = "#eef2f8"};
const Style turns_faint_ink = {.fill = "#7d8aa3"};
const Style turns_panel = {.fill = "#212b3d", .stroke = "#34425c", .width = 1.5};

static bool make_move(Turns *turns, Span command, Error *error) {
  if (table_now(turns->table) > (int64_t)TURN_LIMIT * TURN_MS)
    return FAIL(error, "a run has at most %d turns", TURN_LIMIT);
  Span word = span_word(&command);
  const TurnVerb *verbs = turns->rules->verbs;
  for (int i = 0; i < TURN_VERB_LIMIT && verbs[i].word; i++)
    if (span_is(word, verbs[i].word))
      return verbs[i].move(turns, span_trim(command), error);
  return FAIL(error, "a move looks like \"%s\"", turns->rules->example);
}

/* False, with the results filled in, if the move loses the run. */
static bool take_turn(Turns *turns, RunResult *results) {
  Span command = {"", 0};
  Error error;
  table_next_command(turns->table, turns->seat, &command);
  if (make_move(turns, command, &error)) {
    turns->seat = (turns->seat + 1) % turns->seats;
    return true;
  }
  for (int seat = 0; seat < turns->seats; seat++)
    results[seat] = (RunResult){.outcome = OUTCOME_WALKOVER, .success = true};
  RunResult *loser = &results[turns->seat];
  *loser = (RunResult){.outcome = FAULT_ILLEGAL, .score = turns->worst_score};
  error_prefix(&error, "illegal move %s", span_quote(command).text);
  snprintf(loser->reason, sizeof loser->reason, "%.*s", RUN_REASON_SIZE - 1, error.message);
  return false;
}

int64_t turns_step(void *world) {
  Turns *turns = world;
  int64_t now = table_now(turns->table);
  RunResult results[SEAT_LIMIT] = {{0}};
  bool over = (now > 0 && !take_turn(turns, results)) || turns->rules->judge(world, results);
  turns->outcome = over ? results[0].outcome : NULL;
  if (over) {
    table_end_run(turns->table, results);
    return now;
  }
  Text *message = table_message(turns->table, turns->seat);
  text_put_word(message, "T");
  text_put_integer(message, now);
  turns->rules->tell(world, message);
  table_prompt(turns->table, turns->seat);
  return now + TURN_MS;
}

static const char *verb_spelled(const TurnRules *rules, Span word) {
  for (const TurnVerb *verb = rules->verbs; verb < rules->verbs + TURN_VERB_LIMIT; verb++)
    if (verb->word && strlen(verb->word) == word.length &&
        !strncasecmp(verb->word, word.data, word.length))
      return verb->word;
  return NULL;
}

bool turns_spell_move(const TurnRules *rules, Span typed, Text *move, Error *error) {
  if (memchr(typed.data, ';', typed.length))
    return FAIL(error, "Make one move at a time.");
  Span operands = typed;
  const char *verb = verb_spelled(rules, span_word(&operands));
  if (!verb || (verb == rules->verbs[0].word && !span_trim(operands).length)) {
    verb = rules->verbs[0].word;
    operands = typed;
  }
  operands = span_trim(operands);
  text_format(move, "%s%s", verb, operands.length ? " " : "");
  for (size_t i = 0; i < operands.length; i++)
    text_add_char(move,
                  (char)(rules->capitals ? toupper : tolower)((unsigned char)operands.data[i]));
  return true;
}

void turns_draw_caption(const Turns *turns, Scene *scene, Vec centre, double height,
                        const char *task) {
  char caption[80];
  snprintf(caption, sizeof caption, "%s", turns->outcome ? turns->outcome : task);
  caption[0] = (char)toupper(caption[0]);
  for (char *gap = strchr(caption, '_'); gap; gap = strchr(gap, '_'))
    *gap = ' ';
  scene_text(scene, &turns_ink, centre, height, caption);
}

void turns_draw_button(Scene *scene, Vec centre, Vec half_size, const char *label,
                       const char *command) {
  scene_box(scene, &turns_panel, vec_sub(centre, half_size), vec_add(centre, half_size));
  scene_clickable(scene, command);
  scene_text(scene, &turns_ink, centre, 1.15 * half_size.y, label);
}
