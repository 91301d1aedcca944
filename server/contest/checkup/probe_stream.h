/* One seat's side of a checked trial: hands out the server's messages in an awkward way, and
 * keeps count of what comes back. It knows no socket or clock. */
#pragma once

#include "server/referee/trial.h"

typedef enum Delivery {
  DELIVER_APART,  /* each message alone */
  DELIVER_SPLIT,  /* each in three pieces */
  DELIVER_JOINED, /* all that waits, at once */
} Delivery;

/* Set the first five members, and zero the rest. */
typedef struct ProbeStream {
  Trial *trial;
  int seat;
  Delivery delivery;
  bool first_turns_only;
  const char *override; /* played at each prompt in place of the bot's commands, or NULL */
  size_t sent;          /* of the message at the front of the trial's output */
  char last_kind;
  Quoted last_message;
  uint64_t prompts, oks, commands, run_commands;
  Text unfinished; /* from the bot */
} ProbeStream;

/* Appends the next piece for the bot, if there is one. */
void probe_stream_deliver(ProbeStream *stream, Text *out);

void probe_stream_receive(ProbeStream *stream, Span bytes);

/* The bot has had all that it is to get. */
bool probe_stream_is_spent(const ProbeStream *stream);

/* In lockstep: the bot has been prompted, and has yet to answer. */
bool probe_stream_is_owed(const ProbeStream *stream);
