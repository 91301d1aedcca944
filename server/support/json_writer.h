/* Writes JSON into a Text. Each call adds the comma that is due, judging by what the text ends
 * with. `key` is NULL for an array's element or a whole document. */
#pragma once

#include "common/base/text.h"

/* Only the comma and the key, for a value that the caller appends. */
void json_write_key(Text *out, const char *key);

void json_begin_object(Text *out, const char *key);
void json_begin_array(Text *out, const char *key);
static inline void json_end_object(Text *out) {
  text_add_char(out, '}');
}
static inline void json_end_array(Text *out) {
  text_add_char(out, ']');
}
/* Takes back the end of the object that was just written, for more members. */
static inline void json_reopen_object(Text *out) {
  text_truncate(out, out->length - 1);
}
/* Ends an object that has a line to itself. */
static inline void json_end_line(Text *out) {
  text_add(out, "}\n");
}

void json_write_span(Text *out, const char *key, Span value);
/* A NULL `value` writes nothing at all. */
void json_write_string(Text *out, const char *key, const char *value);
void json_write_bool(Text *out, const char *key, bool value);
void json_write_integer(Text *out, const char *key, int64_t value);
/* With up to three decimals, as scores are shown; null unless it is finite. */
void json_write_number(Text *out, const char *key, double value);
/* As a string, since JSON's readers keep only 53 bits of a number. */
void json_write_seed(Text *out, const char *key, uint64_t value);
/* `json` is a value that is written already. */
void json_write_raw(Text *out, const char *key, const char *json);
