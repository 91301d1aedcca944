#include "common/base/text.h"

#include "common/base/alloc.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void text_free(Text *text) {
  free(text->data);
  *text = (Text){0};
}

void text_truncate(Text *text, size_t length) {
  text->length = length;
  if (text->data)
    text->data[length] = '\0';
}

void text_consume(Text *text, size_t length) {
  if (length && length < text->length)
    memmove(text->data, text->data + length, text->length - length);
  text_truncate(text, text->length - length);
}

/* Adds `length` bytes for the caller to fill. */
static char *extend(Text *text, size_t length) {
  if (!text->data || text->length + length >= text->capacity)
    RESERVE(text->data, text->capacity, text->length + length + 1);
  char *start = text->data + text->length;
  text->length += length;
  start[length] = '\0';
  return start;
}

void text_add_span(Text *text, Span span) {
  if (span.length)
    memcpy(extend(text, span.length), span.data, span.length);
}

void text_add_char(Text *text, char c) {
  *extend(text, 1) = c;
}

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  va_start(arguments, format);
  vsnprintf(extend(text, length), length + 1, format, arguments);
  va_end(arguments);
}

static void add_scaled(Text *text, bool negative, uint64_t digits, int decimals) {
  char buffer[32];
  char *end = buffer + sizeof buffer;
  char *start = end;
  for (int i = 0; i < decimals; i++, digits /= 10)
    *--start = (char)('0' + digits % 10);
  if (decimals)
    *--start = '.';
  do
    *--start = (char)('0' + digits % 10);
  while (digits /= 10);
  if (negative)
    *--start = '-';
  text_add_span(text, (Span){start, (size_t)(end - start)});
}

void text_add_integer(Text *text, int64_t value) {
  add_scaled(text, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

void text_add_fixed(Text *text, double value, int decimals) {
  static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
  double scaled = fabs(value) * scales[decimals];
  if (scaled < 1e12) {
    int64_t whole = (int64_t)scaled;
    double fraction = scaled - (double)whole;
    /* Near a tie the product's own rounding could decide, so printf's exact arithmetic must. */
    if (fabs(fraction - 0.5) > 2e-4) {
      add_scaled(text, value < 0, (uint64_t)whole + (fraction > 0.5), decimals);
      return;
    }
  }
  text_format(text, "%.*f", decimals, value);
}

void text_add_decimal(Text *text, double value, int decimals) {
  size_t start = text->length;
  text_add_fixed(text, value, decimals);
  size_t length = text->length;
  while (decimals && text->data[length - 1] == '0')
    length--;
  text_truncate(text, length - (text->data[length - 1] == '.'));
  if (!strcmp(text->data + start, "-0")) {
    text_truncate(text, start);
    text_add_char(text, '0');
  }
}

void text_put_word(Text *text, const char *word) {
  text_add(text, word);
  text_add_char(text, ' ');
}

void text_put_integer(Text *text, int64_t value) {
  text_add_integer(text, value);
  text_add_char(text, ' ');
}

void text_put_fixed(Text *text, double value, int decimals) {
  text_add_fixed(text, value, decimals);
  text_add_char(text, ' ');
}

static bool is_plain(char c, const char *punctuation) {
  return isalnum((unsigned char)c) || (c && strchr(punctuation, c));
}

void text_add_percent_encoded(Text *text, Span plain) {
  for (size_t i = 0; i < plain.length; i++) {
    if (is_plain(plain.data[i], "-._"))
      text_add_char(text, plain.data[i]);
    else
      text_format(text, "%%%02X", (unsigned char)plain.data[i]);
  }
}

void text_add_shell_word(Text *text, const char *word) {
  const char *end = word;
  while (is_plain(*end, "-._/:,+@"))
    end++;
  if (*word && !*end) {
    text_add(text, word);
    return;
  }
  text_add_char(text, '\'');
  for (; *word; word++)
    text_add_span(text, *word == '\'' ? span_of("'\\''") : (Span){word, 1});
  text_add_char(text, '\'');
}

void text_add_json_string(Text *text, Span string) {
  text_add_char(text, '"');
  size_t valid_end = 0;
  size_t copied = 0;
  for (size_t i = 0; i < string.length; i++) {
    unsigned char c = (unsigned char)string.data[i];
    if (c >= 0x80 && i >= valid_end)
      valid_end = i + span_utf8_length((Span){string.data + i, string.length - i});
    if (c >= 0x80 ? i < valid_end : c >= ' ' && c != '"' && c != '\\' && c != '<')
      continue;
    text_add_span(text, (Span){string.data + copied, i - copied});
    copied = i + 1;
    if (c == '"' || c == '\\' || c == '\n')
      text_add(text, c == '"' ? "\\\"" : c == '\\' ? "\\\\" : "\\n");
    else
      text_format(text, "\\u%04x", c);
  }
  if (copied < string.length)
    text_add_span(text, (Span){string.data + copied, string.length - copied});
  text_add_char(text, '"');
}

void text_add_markup(Text *text, Span string) {
  for (size_t i = 0; i < string.length; i++) {
    char c = string.data[i];
    if (c && strchr("<>&\"'", c))
      text_format(text, "&#%d;", c);
    else if ((unsigned char)c >= ' ' || c == '\n')
      text_add_char(text, c);
  }
}

void text_add_listed(Text *list, const char *name) {
  text_format(list, "%s%s", list->length ? ", " : "", name);
}

void text_add_printable(Text *text, Span string) {
  for (size_t i = 0; i < string.length; i++) {
    char c = string.data[i];
    text_add_char(text, iscntrl((unsigned char)c) && c != '\t' ? '?' : c);
  }
}

void text_add_file_name(Text *text, const char *name) {
  const size_t length_limit = 60;
  for (size_t i = 0; name[i] && i < length_limit; i++)
    text_add_char(text, is_plain(name[i], "-") ? name[i] : '_');
}
