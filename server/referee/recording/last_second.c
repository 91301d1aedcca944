#include "server/referee/recording/last_second.h"

#include "server/referee/recording/line.h"

enum { SHOWN_MS = 1000 };

static bool is_shown(const RecordedLine *read, int seat) {
  if (read->kind != LINE_SENT && read->kind != LINE_RECEIVED)
    return false;
  Span message = text_span(&read->text);
  message.length -= message.length > 0;
  BotMessageKind kind = wire_classify(message);
  return read->seat == seat && (read->kind == LINE_SENT || (kind != BOT_OK && kind != BOT_DRAWING));
}

/* `lines` have been read once already. */
static void add_messages(Text *out, Span lines, int seats, int seat, int64_t from_ms) {
  RecordedLine read = {0};
  for (Span line; line_next(&lines, &line) && line_read(&read, line, seats, &(Error){0});) {
    if (!is_shown(&read, seat) || read.at.time_ms < from_ms)
      continue;
    text_format(out, "%9.3f %c ", (double)read.at.time_ms / 1000,
                read.kind == LINE_SENT ? '<' : '>');
    text_add_printable(out, span_trim(text_span(&read.text)));
    text_add_char(out, '\n');
  }
  text_free(&read.text);
}

/* False, with nothing added, if the run succeeded. */
static bool add_failure(Text *out, Span results_line, int seat, Moment at) {
  cJSON *object = line_parse(results_line, &(Error){0});
  const cJSON *result =
      cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(object, "results"), seat);
  const char *outcome = line_string(result, "outcome"), *reason = line_string(result, "reason");
  bool failed = outcome && !cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(result, "success"));
  if (failed) {
    line_add_moment(out, at);
    text_add(out, ": ");
    text_add_printable(out, span_of(outcome));
    text_add(out, reason ? ": " : "");
    text_add_printable(out, span_of(reason ? reason : ""));
    text_add_char(out, '\n');
  }
  cJSON_Delete(object);
  return failed;
}

bool last_seconds_add(Text *out, const Recording *recording, int seat, Error *error) {
  RecordedLine read = {0};
  Span rest = text_span(&recording->lines);
  const char *run_start = rest.data;
  bool sound = true, any_failed = false;
  for (Span line;
       line_next(&rest, &line) && (sound = line_read(&read, line, recording->seats, error));) {
    if (read.kind != LINE_RESULTS)
      continue;
    Moment at = {recording->only_run ? (int)recording->only_run - 1 : read.at.run, read.at.time_ms};
    if (add_failure(out, line, seat, at)) {
      add_messages(out, (Span){run_start, (size_t)(line.data - run_start)}, recording->seats, seat,
                   at.time_ms - SHOWN_MS);
      any_failed = true;
    }
    run_start = rest.data;
  }
  text_free(&read.text);
  if (!any_failed)
    text_add(out, "no run failed\n");
  return sound;
}
