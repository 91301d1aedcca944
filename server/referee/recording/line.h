/* One line of a recording, read. */
#pragma once

#include "server/referee/trial.h"

#define LINE_TIME_LIMIT_MS 1e12

typedef enum LineKind {
  LINE_OTHER,
  LINE_RUN,
  LINE_SENT,
  LINE_RECEIVED,
  LINE_FAULT,
  LINE_FRAME,
  LINE_RESULTS,
} LineKind;

/* Start with {0}, and use the same one for line after line: `at` carries over. */
typedef struct RecordedLine {
  LineKind kind;
  Moment at;
  int seat;
  bool prompt;
  Text text;
  const char *outcome; /* of a fault; a string constant */
} RecordedLine;

/* Takes the next line off `rest`, without its line end. */
static inline bool line_next(Span *rest, Span *line) {
  return span_cut(rest, '\n', line);
}

/* The key after a line's time says what kind it is, so a scan need not parse every line. */
static inline bool line_after_time_starts(Span line, const char *start) {
  Span time;
  return span_cut(&line, ',', &time) && span_starts_with(line, start);
}

/* A JSON object, which the caller deletes; otherwise NULL. */
cJSON *line_parse(Span line, Error *error);

/* A member's value. False if it is missing, of another type or out of range. */
bool line_integer(const cJSON *object, const char *key, double least, double most, int64_t *value);
/* NULL if it is missing or of another type. */
const char *line_string(const cJSON *object, const char *key);

bool line_read(RecordedLine *read, Span line, int seats, Error *error);

/* "run 2 at 12.300 s" */
void line_add_moment(Text *out, Moment at);
