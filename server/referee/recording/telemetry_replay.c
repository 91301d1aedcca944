#include "server/referee/recording/telemetry_replay.h"

#include "common/base/alloc.h"
#include "common/wire/limits.h"
#include "server/games/games.h"
#include "server/referee/recording/line.h"
#include "server/referee/recording/transcript.h"

enum { EXCERPT_LENGTH = 200 };

/* A recorded message, either way. */
typedef struct Message {
  Moment at;
  int64_t clock_ms;
  size_t start, length; /* in `texts` */
  bool prompt;
} Message;

typedef struct MessageList {
  Message *messages;
  size_t count, capacity;
  size_t next;
} MessageList;

struct TelemetryReplay {
  bool lockstep, turn_based;
  bool timing_counts; /* both are in lockstep, so even `ok;` must come where it did */
  Text texts;
  MessageList telemetry, commands;
  size_t prompts_left, prompts_sent, replies, agreed;
  bool departed;
  Text unfinished, findings;
};

static void add_message(TelemetryReplay *telemetry, MessageList *list, Message message, Span text) {
  message.start = telemetry->texts.length;
  message.length = text.length;
  text_add_span(&telemetry->texts, text);
  RESERVE(list->messages, list->capacity, list->count + 1);
  list->messages[list->count++] = message;
}

static Span text_of(const TelemetryReplay *telemetry, const Message *message) {
  return (Span){text_string(&telemetry->texts) + message->start, message->length};
}

/* `command` is trimmed, and without its ";". */
static bool is_compared(const TelemetryReplay *telemetry, Span command) {
  BotMessageKind kind = wire_classify(command);
  return kind == BOT_COMMAND || (kind != BOT_DRAWING && telemetry->timing_counts);
}

static void take_line(TelemetryReplay *telemetry, const RecordedLine *line, int64_t origin_ms,
                      bool announced) {
  Span text = text_span(&line->text);
  Message message = {
      .at = line->at, .clock_ms = origin_ms + line->at.time_ms, .prompt = line->prompt};
  Span command;
  if (line->kind == LINE_RECEIVED && span_cut(&text, ';', &command)) {
    if (is_compared(telemetry, span_trim(command)))
      add_message(telemetry, &telemetry->commands, message, span_trim(command));
  } else if (line->kind == LINE_SENT && !span_starts_with(text, "G ") &&
             (announced || !span_starts_with(text, "! "))) {
    message.clock_ms = span_starts_with(text, "I ") ? 0 : message.clock_ms;
    telemetry->prompts_left += message.prompt;
    add_message(telemetry, &telemetry->telemetry, message, text);
  }
}

static bool read_messages(TelemetryReplay *telemetry, const Recording *recording, int seat,
                          Error *error) {
  const Game *game = game_named(recording->game, error);
  bool announced = telemetry->lockstep || !game || !game->unannounced;
  RecordedLine read = {0};
  if (announced) {
    text_format(&read.text, "G %s %s ;", recording->game,
                telemetry->lockstep ? "lockstep" : "realtime");
    add_message(telemetry, &telemetry->telemetry, (Message){0}, text_span(&read.text));
  }
  Span rest = text_span(&recording->lines);
  Span line;
  bool valid = true;
  int64_t origin_ms = 0;
  for (size_t number = 1; valid && line_next(&rest, &line); number++) {
    int64_t last_ms = read.at.time_ms;
    valid = line_read(&read, line, recording->seats, error);
    if (!valid)
      error_prefix(error, "altered or damaged: line %zu", number);
    else if (read.kind == LINE_RUN)
      origin_ms = (int64_t)clamp((double)(origin_ms + last_ms + (game ? game->pause_ms : 0)), 0,
                                 LINE_TIME_LIMIT_MS);
    else if (read.seat == seat)
      take_line(telemetry, &read, origin_ms, announced);
  }
  text_free(&read.text);
  return valid;
}

TelemetryReplay *telemetry_replay_create(const Recording *recording, int seat, bool lockstep,
                                         Error *error) {
  TelemetryReplay *telemetry = NEW(TelemetryReplay, 1);
  telemetry->turn_based = recording->turn_based;
  telemetry->lockstep = lockstep;
  telemetry->timing_counts = lockstep && recording->lockstep && !recording->turn_based;
  if (read_messages(telemetry, recording, seat, error))
    return telemetry;
  telemetry_replay_free(telemetry);
  return NULL;
}

void telemetry_replay_free(TelemetryReplay *telemetry) {
  text_free(&telemetry->texts);
  text_free(&telemetry->unfinished);
  text_free(&telemetry->findings);
  free(telemetry->telemetry.messages);
  free(telemetry->commands.messages);
  free(telemetry);
}

bool telemetry_replay_has_more(const TelemetryReplay *telemetry) {
  return telemetry->telemetry.next < telemetry->telemetry.count;
}

int64_t telemetry_replay_next_ms(const TelemetryReplay *telemetry) {
  return telemetry->telemetry.messages[telemetry->telemetry.next].clock_ms;
}

void telemetry_replay_advance(TelemetryReplay *telemetry, int64_t clock_ms, Text *out) {
  while (telemetry_replay_has_more(telemetry) &&
         (telemetry->lockstep ? telemetry->replies >= telemetry->prompts_sent
                              : telemetry_replay_next_ms(telemetry) <= clock_ms)) {
    const Message *message = &telemetry->telemetry.messages[telemetry->telemetry.next++];
    text_add_span(out, text_of(telemetry, message));
    telemetry->prompts_sent += message->prompt;
    telemetry->prompts_left -= message->prompt;
  }
}

static void add_quote(Text *out, const char *caption, Span text, const char *ending) {
  bool long_text = text.length > EXCERPT_LENGTH;
  text_format(out, "  %-13s ", caption);
  text_add_printable(out, (Span){text.data, long_text ? EXCERPT_LENGTH : text.length});
  text_format(out, "%s\n", long_text ? "..." : ending);
}

static const Message *last_sent(const TelemetryReplay *telemetry) {
  static const Message nothing = {0};
  return telemetry->telemetry.next ? &telemetry->telemetry.messages[telemetry->telemetry.next - 1]
                                   : &nothing;
}

/* `sent` is NULL if the bot sent nothing more. */
static void report_departure(TelemetryReplay *telemetry, const Span *sent) {
  const MessageList *commands = &telemetry->commands;
  const Message *recorded =
      commands->next < commands->count ? &commands->messages[commands->next] : NULL;
  Text *out = &telemetry->findings;
  telemetry->departed = true;
  text_add(out, "the bot first departs from the recording in ");
  line_add_moment(out, recorded ? recorded->at : last_sent(telemetry)->at);
  text_add_char(out, '\n');
  if (sent)
    add_quote(out, "last message:", text_of(telemetry, last_sent(telemetry)), "");
  add_quote(out, "recorded:", recorded ? text_of(telemetry, recorded) : span_of("nothing more"),
            recorded ? ";" : "");
  add_quote(out, "the bot sent:", sent ? *sent : span_of("nothing more"), sent ? ";" : "");
}

static void take_command(TelemetryReplay *telemetry, Span command) {
  telemetry->replies += wire_ends_reply(wire_classify(command), telemetry->turn_based);
  if (telemetry->departed || !is_compared(telemetry, command))
    return;
  MessageList *commands = &telemetry->commands;
  if (commands->next == commands->count) {
    /* Outside lockstep, the answers to a trial's last `T` may have come too late to count. */
    if (telemetry->prompts_left)
      report_departure(telemetry, &command);
    return;
  }
  Span recorded = text_of(telemetry, &commands->messages[commands->next]);
  if (recorded.length != command.length || memcmp(recorded.data, command.data, command.length) != 0)
    report_departure(telemetry, &command);
  commands->next++;
  telemetry->agreed += wire_classify(command) == BOT_COMMAND;
}

bool telemetry_replay_receive(TelemetryReplay *telemetry, Span bytes) {
  text_add_span(&telemetry->unfinished, bytes);
  Span rest = text_span(&telemetry->unfinished);
  for (Span command; span_cut(&rest, ';', &command);)
    take_command(telemetry, span_trim(command));
  text_consume(&telemetry->unfinished, telemetry->unfinished.length - rest.length);
  return rest.length <= MESSAGE_SIZE_LIMIT;
}

void telemetry_replay_conclude(TelemetryReplay *telemetry) {
  Text *out = &telemetry->findings;
  if (!telemetry->departed && telemetry->commands.next < telemetry->commands.count)
    report_departure(telemetry, NULL);
  if (telemetry_replay_has_more(telemetry)) {
    text_add(out, "the bot disconnected in ");
    line_add_moment(out, last_sent(telemetry)->at);
    text_add_char(out, '\n');
    add_quote(out, "last message:", text_of(telemetry, last_sent(telemetry)), "");
  } else if (!telemetry->departed) {
    text_format(out, "all %zu commands agree with the recording\n", telemetry->agreed);
  }
}

Text *telemetry_replay_findings(TelemetryReplay *telemetry) {
  return &telemetry->findings;
}
