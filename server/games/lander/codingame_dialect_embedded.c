#include "common/games/lander/messages.h"
#include "server/games/lander/codingame.h"
#include "server/support/embed.h"

EMBED_TEXT(codingame_globals, "server/games/lander/codingame_globals.mjs");

static void add_state_line(Text *lines, const LanderState *state) {
  lander_put_state(lines, state, true);
  lines->data[lines->length - 1] = '\n';
}

static bool translate_mission(Span tokens, Text *lines, Error *error) {
  LanderMission mission;
  bool read = lander_read_mission(tokens, &mission, error);
  if (read && !mission.whole_numbers)
    read = FAIL(error, "a CodinGame solution needs a map from `map import --from codingame`");
  if (read) {
    text_format(lines, "%zu\n", mission.outline_count);
    for (size_t i = 0; i < mission.outline_count; i++)
      text_format(lines, "%.0f %.0f\n", mission.outline[i].x, mission.outline[i].y);
    add_state_line(lines, &mission.start);
  }
  lander_mission_free(&mission);
  return read;
}

/* The puzzle gives a solution ten times as long for its first turn. So the first state goes to it
 * with `I`, before the countdown, and the first `T` is left out. */
static bool to_bot(void *state, Span message, Text *lines, Text *commands, Error *error) {
  (void)state;
  (void)commands;
  Span kind = span_word(&message);
  if (span_is(kind, "G") && !span_is(span_word(&message), "lander"))
    return FAIL(error, "a CodinGame solution plays only the lander");
  if (span_is(kind, "I"))
    return translate_mission(message, lines, error);
  if (!span_is(kind, "T"))
    return true;
  LanderTelemetry telemetry;
  if (!lander_read_telemetry(message, &telemetry, error))
    return false;
  if (telemetry.time_ms > 0)
    add_state_line(lines, &telemetry.state);
  return true;
}

static bool from_bot(void *state, Span line, Text *commands, Error *error) {
  (void)state;
  Span rest = line;
  int64_t tilt, power;
  if (!span_integer(&rest, &tilt) || !span_integer(&rest, &power))
    return FAIL(error, "expected `rotate power`, two whole numbers, but the solution wrote %s",
                span_quote(line).text);
  text_format(commands, "set %lld %lld;ok;", (long long)tilt, (long long)power);
  return true;
}

const Dialect lander_dialects[] = {{.name = "codingame",
                                    .summary = "a solution to CodinGame's Mars Lander",
                                    .to_bot = to_bot,
                                    .from_bot = from_bot,
                                    .reply = "`rotate power`",
                                    .javascript = codingame_globals,
                                    .first_turn_ms = 1000,
                                    .turn_ms = 100},
                                   {0}};
