#include "server/net/relay_translator.h"

#include "common/base/alloc.h"
#include "server/games/games.h"

static bool plain_to_bot(void *state, Span message, Text *lines, Text *commands, Error *error) {
  (void)state, (void)commands, (void)error;
  text_add_span(lines, message);
  text_add(lines, ";\n");
  return true;
}

static bool plain_from_bot(void *state, Span line, Text *commands, Error *error) {
  (void)state, (void)error;
  text_add_span(commands, line);
  if (line.data[line.length - 1] != ';')
    text_add_char(commands, ';');
  return true;
}

const Dialect relay_plain_dialect = {.name = "plain",
                                     .summary = "one message a line",
                                     .to_bot = plain_to_bot,
                                     .from_bot = plain_from_bot,
                                     .reply = "\"ok;\" or a move"};

const Dialect *relay_dialect_named(const char *name, Error *error) {
  if (!strcmp(name, relay_plain_dialect.name))
    return &relay_plain_dialect;
  Error cause;
  const Dialect *dialect = game_dialect(name, &cause);
  if (!dialect)
    error_set(error, "%s, %s", cause.message, relay_plain_dialect.name);
  return dialect;
}

Translator translator_create(const Dialect *dialect) {
  return (Translator){.dialect = dialect, .state = alloc_zeroed(1, dialect->state_size + 1)};
}

void translator_free(Translator *translator) {
  free(translator->state);
  text_free(&translator->message);
  text_free(&translator->line);
  text_free(&translator->lines);
  text_free(&translator->commands);
}

/* Moves bytes into `piece` up to the next `end`. False if they ran out first. */
static bool complete(Text *piece, Span *bytes, char end) {
  Span last = *bytes;
  bool ended = span_cut(bytes, end, &last);
  text_add_span(piece, last);
  return ended;
}

bool translator_from_server(Translator *translator, Span bytes, Error *error) {
  Text *message = &translator->message;
  for (; complete(message, &bytes, ';'); text_truncate(message, 0)) {
    size_t length = translator->lines.length;
    if (!translator->dialect->to_bot(translator->state, text_span(message), &translator->lines,
                                     &translator->commands, error))
      return false;
    translator->turns += translator->lines.length > length;
  }
  return message->length <= RELAY_MESSAGE_LIMIT ||
         FAIL(error, "the server sent a message longer than the limit of %d MB",
              RELAY_MESSAGE_LIMIT >> 20);
}

bool translator_from_bot(Translator *translator, Span bytes, Error *error) {
  Text *line = &translator->line;
  for (; complete(line, &bytes, '\n') && line->length <= RELAY_LINE_LIMIT; text_truncate(line, 0)) {
    Span trimmed = span_trim(text_span(line));
    translator->replies += trimmed.length > 0;
    if (trimmed.length &&
        !translator->dialect->from_bot(translator->state, trimmed, &translator->commands, error))
      return false;
  }
  return line->length <= RELAY_LINE_LIMIT ||
         FAIL(error, "the bot wrote a line longer than the limit of %d MB", RELAY_LINE_LIMIT >> 20);
}
