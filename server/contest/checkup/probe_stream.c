#include "server/contest/checkup/probe_stream.h"

#include "common/wire/limits.h"

enum { FIRST_TURNS = 12 };

/* With its ";". Empty if there is none. */
static Span front_message(const ProbeStream *stream) {
  Span waiting = text_span(trial_output(stream->trial, stream->seat));
  Span message;
  return wire_next(&waiting, &message) ? (Span){message.data, message.length + 1} : span_of("");
}

bool probe_stream_is_spent(const ProbeStream *stream) {
  Span next = front_message(stream);
  if (!stream->first_turns_only)
    return trial_ended(stream->trial) && !next.length;
  return stream->prompts >= FIRST_TURNS || next.data[0] == 'E';
}

bool probe_stream_is_owed(const ProbeStream *stream) {
  return trial_awaits(stream->trial, stream->seat) &&
         stream->prompts == trial_prompts(stream->trial, stream->seat);
}

static void note_delivered(ProbeStream *stream, Span message) {
  const Game *game = trial_setup(stream->trial)->map->game;
  bool is_prompt = wire_is_prompt(game->is_prompt, message.data[0], stream->last_kind);
  if (message.data[0] == 'T' && stream->last_kind == 'E')
    stream->run_commands = 0;
  stream->prompts += is_prompt;
  stream->last_kind = message.data[0];
  stream->last_message = span_quote(message);
  stream->sent = 0;
  text_consume(trial_output(stream->trial, stream->seat), message.length);
  if (is_prompt && stream->override)
    trial_receive(stream->trial, stream->seat, span_of(stream->override));
}

/* The cuts fall in the middle, and just before the ";". */
static size_t piece_end(const ProbeStream *stream, size_t length) {
  if (stream->delivery != DELIVER_SPLIT || stream->sent == length - 1)
    return length;
  return stream->sent ? length - 1 : length / 2;
}

void probe_stream_deliver(ProbeStream *stream, Text *out) {
  for (Span message; !probe_stream_is_spent(stream) && (message = front_message(stream)).length;) {
    size_t end = piece_end(stream, message.length);
    text_add_span(out, (Span){message.data + stream->sent, end - stream->sent});
    stream->sent = end;
    if (end == message.length)
      note_delivered(stream, message);
    if (stream->delivery != DELIVER_JOINED)
      return;
  }
}

void probe_stream_receive(ProbeStream *stream, Span bytes) {
  text_add_span(&stream->unfinished, bytes);
  Span rest = text_span(&stream->unfinished);
  for (Span message; wire_next(&rest, &message);) {
    BotMessageKind kind = wire_classify(message);
    bool is_ok = kind == BOT_OK;
    bool is_command = kind == BOT_COMMAND;
    stream->oks += is_ok;
    stream->commands += is_command;
    stream->run_commands += is_command;
    if (is_ok || !stream->override)
      trial_receive(stream->trial, stream->seat, (Span){message.data, message.length + 1});
  }
  /* The referee then finds it a flood. */
  if (rest.length > MESSAGE_SIZE_LIMIT) {
    trial_receive(stream->trial, stream->seat, rest);
    rest.length = 0;
  }
  text_consume(&stream->unfinished, stream->unfinished.length - rest.length);
}
