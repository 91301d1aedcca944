/* The contract between a built-in bot and the connection. client/bots/NAME/bots.c defines
 * `NAME_bots`, and make adds it to the list. A bot sees no socket or file: only messages. */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/wire/messages.h"

/* The connection, as a bot sees it while it handles one message. */
typedef struct Link {
  bool lockstep, turn_based;
  bool drawing;  /* someone wants to see `D` messages */
  bool prompt;   /* this message is a regular `T`; `ok;` is added for the bot where it is owed */
  bool behind;   /* a newer `T` has already arrived: learn from this one, but skip the thinking */
  uint64_t seed; /* from --seed, for bots that choose at random; never the trial's */
  double effort; /* from --effort; read it with link_effort() */
  Text out;      /* append whole commands, each with its ";" */
} Link;

/* What a searching bot multiplies its work by. It counts work and never time, so that a lockstep
 * trial plays the same on every machine. */
static inline double link_effort(const Link *link) {
  return link->effort > 0 ? link->effort : 1;
}

typedef struct Strategy {
  const char *name;
  const char *summary;
  void *(*create)(void);
  /* Takes each message from `I` on, without its ";". It must survive any bytes in any order:
   * false ends the bot with the error and a failing status. */
  bool (*receive)(void *bot, Span message, Link *link, Error *error);
  void (*destroy)(void *bot);
} Strategy;

typedef struct GameBots {
  const char *game;
  bool turn_based;
  const Strategy *const *strategies; /* "champion" first; ends with NULL */
  PromptTest *is_prompt;             /* optional, where not every `T` is a regular one */
} GameBots;
