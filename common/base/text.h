/* A growing byte buffer, and the number formats of the wire. {0} is an empty Text. */
#pragma once

#include "common/base/span.h"

typedef struct Text {
  char *data; /* terminated; NULL until something is added */
  size_t length;
  size_t capacity;
} Text;

void text_free(Text *text);

/* Keeps the first `length` bytes, and the memory. */
void text_truncate(Text *text, size_t length);

/* Removes the first `length` bytes. */
void text_consume(Text *text, size_t length);

/* The contents, valid until the text changes. Never NULL. */
static inline const char *text_string(const Text *text) {
  return text->data ? text->data : "";
}

static inline Span text_span(const Text *text) {
  return (Span){text_string(text), text->length};
}

void text_add_span(Text *text, Span span);
void text_add_char(Text *text, char c);
__attribute__((format(printf, 2, 3))) void text_format(Text *text, const char *format, ...);

static inline void text_add(Text *text, const char *string) {
  text_add_span(text, span_of(string));
}

void text_add_integer(Text *text, int64_t value);

/* As printf's "%.*f" with 0 to 9 decimals, but that an exact negative zero has no sign. */
void text_add_fixed(Text *text, double value, int decimals);

/* The same without trailing zeros: 22550, 390.4. */
void text_add_decimal(Text *text, double value, int decimals);

/* Tokens of a message: each is followed by one space. */
void text_put_word(Text *text, const char *word);
void text_put_integer(Text *text, int64_t value);
void text_put_fixed(Text *text, double value, int decimals);

/* Percent-encodes all but letters, digits and "-._", so that any text is one token. */
void text_add_percent_encoded(Text *text, Span plain);

/* Wraps in single quotes where sh would not read `word` as one plain word. */
void text_add_shell_word(Text *text, const char *word);

/* A quoted JSON string. Bytes that are not UTF-8 are written as the code points of their values.
 * `<` is escaped, so the result is safe inside a script element. */
void text_add_json_string(Text *text, Span string);

/* Escaped for HTML or XML, between tags or in a quoted attribute. */
void text_add_markup(Text *text, Span string);

/* Adds to a list of names that `list` holds alone: "a, b, c". */
void text_add_listed(Text *list, const char *name);

/* With control characters replaced by "?", so that it cannot steer a terminal. Keeps tabs. */
void text_add_printable(Text *text, Span string);

/* A short, safe part of a file's name: all but letters, digits, "-" and "_" becomes "_". */
void text_add_file_name(Text *text, const char *name);
