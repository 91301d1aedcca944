/* Borrowed bytes, and reading them as the tokens of a message. Nothing here allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Span {
  const char *data; /* not terminated */
  size_t length;
} Span;

static inline Span span_of(const char *string) {
  return (Span){string, strlen(string)};
}

static inline bool span_equals(Span a, Span b) {
  return a.length == b.length && (!a.length || !memcmp(a.data, b.data, a.length));
}

static inline bool span_is(Span span, const char *string) {
  return span_equals(span, (Span){string, strlen(string)});
}

static inline bool span_starts_with(Span span, const char *start) {
  size_t length = strlen(start);
  return span.length >= length && (!length || !memcmp(span.data, start, length));
}

/* Without the ASCII whitespace at both ends. */
Span span_trim(Span span);

/* Without UTF-8's byte order mark, which editors put first, some of them once for each save. */
Span span_skip_byte_order_marks(Span span);

/* Takes what lies before the first `separator` off `rest`, and drops the separator. Without a
 * separator it gives false and changes nothing: with ';' this is the wire's framing. */
bool span_cut(Span *rest, char separator, Span *piece);

/* Takes the next line, without its LF, CRLF or CR. The last line needs no line end. */
bool span_line(Span *rest, Span *line);

/* Takes the next whitespace-separated token. It is empty when none is left. */
Span span_word(Span *rest);

/* Take the next token as a whole or a finite number. False if it is missing or anything else. */
bool span_integer(Span *rest, int64_t *value);
bool span_number(Span *rest, double *value);

/* A short, printable, quoted copy for a message: `printf("%s", span_quote(command).text)`.
 * UTF-8 stays as it is; bytes that are not, and characters that cannot be seen, are escaped. */
typedef struct Quoted {
  char text[96];
} Quoted;
Quoted span_quote(Span span);

/* The length of the longest start of `span` that is well-formed UTF-8 without a NUL. */
size_t span_utf8_length(Span span);
