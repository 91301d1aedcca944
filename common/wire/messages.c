#include "common/wire/messages.h"

BotMessageKind wire_classify(Span message) {
  Span first = span_word(&message);
  if (!first.length)
    return BOT_BLANK;
  bool alone = !span_trim(message).length;
  if (alone && span_is(first, "ok"))
    return BOT_OK;
  return !alone && span_is(first, "D") ? BOT_DRAWING : BOT_COMMAND;
}
