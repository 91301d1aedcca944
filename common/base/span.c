#include "common/base/span.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_LIMIT = 64, EXACT_DIGITS = 15 };

static bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

static Span take(Span *rest, size_t length, size_t skipped) {
  Span piece = {rest->data, length};
  if (length + skipped) {
    rest->data += length + skipped;
    rest->length -= length + skipped;
  }
  return piece;
}

static void skip_space(Span *rest) {
  while (rest->length && is_space(*rest->data))
    take(rest, 1, 0);
}

Span span_trim(Span span) {
  skip_space(&span);
  while (span.length && is_space(span.data[span.length - 1]))
    span.length--;
  return span;
}

Span span_skip_byte_order_marks(Span span) {
  static const char mark[] = "\xef\xbb\xbf";
  while (span_starts_with(span, mark))
    take(&span, 0, strlen(mark));
  return span;
}

bool span_cut(Span *rest, char separator, Span *piece) {
  const char *end = rest->length ? memchr(rest->data, separator, rest->length) : NULL;
  if (end)
    *piece = take(rest, (size_t)(end - rest->data), 1);
  return end != NULL;
}

bool span_line(Span *rest, Span *line) {
  if (!rest->length)
    return false;
  size_t length = 0;
  while (length < rest->length && rest->data[length] != '\n' && rest->data[length] != '\r')
    length++;
  bool crlf = length + 1 < rest->length && !memcmp(rest->data + length, "\r\n", 2);
  *line = take(rest, length, (size_t)(length < rest->length) + crlf);
  return true;
}

Span span_word(Span *rest) {
  skip_space(rest);
  size_t length = 0;
  while (length < rest->length && !is_space(rest->data[length]))
    length++;
  return take(rest, length, 0);
}

static bool terminate(Span word, char copy[NUMBER_LIMIT]) {
  if (!word.length || word.length >= NUMBER_LIMIT)
    return false;
  memcpy(copy, word.data, word.length);
  copy[word.length] = '\0';
  return true;
}

bool span_integer(Span *rest, int64_t *value) {
  Span word = span_word(rest);
  char copy[NUMBER_LIMIT];
  if (!terminate(word, copy))
    return false;
  char *end = NULL;
  errno = 0;
  *value = strtoll(copy, &end, 10);
  return end == copy + word.length && !errno;
}

/* Telemetry is short decimals, for which one division gives exactly what strtod would. */
static bool parse_short_decimal(Span word, double *value) {
  if (!word.length || word.length > EXACT_DIGITS)
    return false;
  bool negative = word.data[0] == '-';
  int64_t digits = 0;
  int64_t scale = 0;
  for (size_t i = negative; i < word.length; i++) {
    char c = word.data[i];
    if (c == '.' && !scale) {
      scale = 1;
    } else if (c >= '0' && c <= '9') {
      digits = digits * 10 + (c - '0');
      scale *= 10;
    } else {
      return false;
    }
  }
  double size = (double)digits / (double)(scale ? scale : 1);
  *value = negative ? -size : size;
  return word.length > (size_t)negative + (scale != 0);
}

bool span_number(Span *rest, double *value) {
  Span word = span_word(rest);
  if (parse_short_decimal(word, value))
    return true;
  char copy[NUMBER_LIMIT];
  if (!terminate(word, copy))
    return false;
  char *end = NULL;
  *value = strtod(copy, &end);
  return end == copy + word.length && isfinite(*value);
}

/* The length of the character that `text` starts with, or 0 if it is NUL or ill-formed. */
static size_t utf8_sequence(const char *text, size_t available, uint32_t *character) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  *character = bytes[0];
  if (bytes[0] < 0x80)
    return bytes[0] != 0;
  size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > available)
    return 0;
  uint32_t code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  *character = code;
  bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

size_t span_utf8_length(Span span) {
  size_t valid = 0;
  while (valid < span.length) {
    size_t length = utf8_sequence(span.data + valid, span.length - valid, &(uint32_t){0});
    if (!length)
      break;
    valid += length;
  }
  return valid;
}

/* Controls could steer a terminal. The others cannot be seen, pass for a space, or turn text round,
 * and are often the very mistake that a message is about. */
static bool is_visible(uint32_t character) {
  static const uint32_t hidden[][2] = {{0, 0x1f},        {0x7f, 0xa0},     {0xad, 0xad},
                                       {0x61c, 0x61c},   {0x2000, 0x200f}, {0x2028, 0x202f},
                                       {0x205f, 0x206f}, {0xfeff, 0xfeff}};
  for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++)
    if (character >= hidden[i][0] && character <= hidden[i][1])
      return false;
  return true;
}

Quoted span_quote(Span span) {
  Quoted quoted = {"\""};
  size_t used = 1;
  while (span.length && used < 60) {
    uint32_t c = 0;
    size_t length = utf8_sequence(span.data, span.length, &c);
    bool plain = length && is_visible(c);
    Span piece = take(&span, plain ? length : 1, 0);
    unsigned char byte = (unsigned char)*piece.data;
    const char *named = byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : byte == '\t' ? "\\t" : NULL;
    if (plain)
      used += (size_t)snprintf(quoted.text + used, 5, "%.*s", (int)length, piece.data);
    else if (named)
      used += (size_t)snprintf(quoted.text + used, 3, "%s", named);
    else
      used += (size_t)snprintf(quoted.text + used, 5, "\\x%02x", byte);
  }
  snprintf(quoted.text + used, 5, "%s\"", span.length ? "..." : "");
  return quoted;
}
