/* What the messages of every game have in common. docs/protocol.md has the rules. */
#pragma once

#include "common/base/span.h"

/* Takes the next whole message off `rest`, without its ";". False if there is none yet. */
static inline bool wire_next(Span *rest, Span *message) {
  return span_cut(rest, ';', message);
}

/* What a bot can send. */
typedef enum BotMessageKind {
  BOT_COMMAND,
  BOT_BLANK, /* a bare ";", which ends a poll */
  BOT_OK,
  BOT_DRAWING,
} BotMessageKind;

/* `message` comes without its ";". Whitespace round it makes no difference. */
BotMessageKind wire_classify(Span message);

/* In lockstep a timed game's reply ends with `ok;`, and a turn-based game's with the move. */
static inline bool wire_ends_reply(BotMessageKind kind, bool turn_based) {
  return kind == (turn_based ? BOT_COMMAND : BOT_OK);
}

/* Whether the server's message with this first letter is a regular `T`, which wants a reply. */
typedef bool PromptTest(char kind, char previous_kind);

/* `test` is the game's own, or NULL where every `T` is a regular one. */
static inline bool wire_is_prompt(PromptTest *test, char kind, char previous_kind) {
  return test ? test(kind, previous_kind) : kind == 'T';
}
