#include "server/referee/recording/line.h"

#include "common/base/alloc.h"
#include "server/referee/recording/format.h"
#include "server/support/base64.h"

#include <limits.h>

/* cJSON takes some eighty bytes for each value, however short. */
static bool has_too_many_values(Span line) {
  if (line.length < RECORDING_VALUE_LIMIT)
    return false;
  size_t values = 1;
  bool quoted = false;
  for (size_t i = 0; i < line.length; i++) {
    char c = line.data[i];
    i += c == '\\';
    quoted ^= c == '"';
    values += !quoted && (c == ',' || c == '[' || c == '{');
  }
  return values > RECORDING_VALUE_LIMIT;
}

cJSON *line_parse(Span line, Error *error) {
  if (has_too_many_values(line)) {
    error_set(error, "holds more than %d values", RECORDING_VALUE_LIMIT);
    return NULL;
  }
  const char *end = NULL;
  cJSON *object = cJSON_ParseWithLengthOpts(line.data, line.length, &end, false);
  if (cJSON_IsObject(object) && end == line.data + line.length)
    return object;
  cJSON_Delete(object);
  error_set(error, "is no JSON object");
  return NULL;
}

bool line_integer(const cJSON *object, const char *key, double least, double most, int64_t *value) {
  double number = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
  if (!(number >= least && number <= most && number == floor(number)))
    return false;
  *value = (int64_t)number;
  return true;
}

const char *line_string(const cJSON *object, const char *key) {
  return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static bool read_message(RecordedLine *read, const cJSON *object, const char *seat_key, int seats) {
  int64_t seat = 0;
  const char *text = line_string(object, "text");
  if (!text || !line_integer(object, seat_key, 0, seats - 1, &seat))
    return false;
  const char *bytes = line_string(object, "base64");
  text_truncate(&read->text, 0);
  if (bytes)
    base64_decode(&read->text, bytes);
  else
    text_add(&read->text, text);
  read->seat = (int)seat;
  read->prompt = cJSON_HasObjectItem(object, "prompt");
  read->outcome = fault_named(line_string(object, "outcome"));
  return read->kind != LINE_FAULT || read->outcome;
}

static bool read_object(RecordedLine *read, const cJSON *object, int seats) {
  static const char *const keys[] = {
      [LINE_RUN] = "run",     [LINE_SENT] = "to",     [LINE_RECEIVED] = "from",
      [LINE_FAULT] = "fault", [LINE_FRAME] = "frame", [LINE_RESULTS] = "results"};
  read->kind = LINE_RESULTS;
  while (read->kind != LINE_OTHER && !cJSON_HasObjectItem(object, keys[read->kind]))
    read->kind--;
  if (read->kind == LINE_OTHER)
    return true;
  if (read->kind == LINE_RUN) {
    int64_t run = 1;
    bool valid = line_integer(object, "run", 1, INT_MAX, &run);
    read->at = (Moment){(int)run - 1, 0};
    return valid;
  }
  return line_integer(object, "t", -LINE_TIME_LIMIT_MS, LINE_TIME_LIMIT_MS, &read->at.time_ms) &&
         (read->kind >= LINE_FRAME || read_message(read, object, keys[read->kind], seats));
}

bool line_read(RecordedLine *read, Span line, int seats, Error *error) {
  cJSON *object = line_parse(line, error);
  bool valid = object && (read_object(read, object, seats) ||
                          FAIL(error, "lacks a member, or has one out of range"));
  cJSON_Delete(object);
  return valid;
}

void line_add_moment(Text *out, Moment at) {
  text_format(out, "run %d at %.3f s", at.run + 1, (double)at.time_ms / 1000);
}
