/* Turns the wire's messages into lines for a bot's stdin, and its lines into commands. */
#pragma once

#include "server/games/game.h"

enum { RELAY_LINE_LIMIT = 1 << 20, RELAY_MESSAGE_LIMIT = 32 << 20 };

/* "plain": each message on a line, and a ";" after each line of the bot's that lacks one. */
extern const Dialect relay_plain_dialect;

/* That, or a game's. NULL on failure. */
const Dialect *relay_dialect_named(const char *name, Error *error);

typedef struct Translator {
  const Dialect *dialect;
  void *state;
  Text message, line;     /* unfinished */
  Text lines, commands;   /* finished: the caller sends and empties them */
  int64_t turns, replies; /* messages that gave the bot lines, and lines that it wrote */
} Translator;

Translator translator_create(const Dialect *dialect);
void translator_free(Translator *translator);

/* Bytes may be cut anywhere. */
bool translator_from_server(Translator *translator, Span bytes, Error *error);
bool translator_from_bot(Translator *translator, Span bytes, Error *error);
