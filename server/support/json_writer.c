#include "server/support/json_writer.h"

#include <inttypes.h>
#include <math.h>

enum { DECIMALS = 3 };

void json_write_key(Text *out, const char *key) {
  char last = out->length ? out->data[out->length - 1] : '\n';
  if (last != '{' && last != '[' && last != ':' && last != '\n')
    text_add_char(out, ',');
  if (key) {
    text_add_json_string(out, span_of(key));
    text_add_char(out, ':');
  }
}

void json_begin_object(Text *out, const char *key) {
  json_write_raw(out, key, "{");
}

void json_begin_array(Text *out, const char *key) {
  json_write_raw(out, key, "[");
}

void json_write_span(Text *out, const char *key, Span value) {
  json_write_key(out, key);
  text_add_json_string(out, value);
}

void json_write_string(Text *out, const char *key, const char *value) {
  if (value)
    json_write_span(out, key, span_of(value));
}

void json_write_bool(Text *out, const char *key, bool value) {
  json_write_raw(out, key, value ? "true" : "false");
}

void json_write_integer(Text *out, const char *key, int64_t value) {
  json_write_key(out, key);
  text_add_integer(out, value);
}

void json_write_number(Text *out, const char *key, double value) {
  json_write_key(out, key);
  if (isfinite(value))
    text_add_decimal(out, value, DECIMALS);
  else
    text_add(out, "null");
}

void json_write_seed(Text *out, const char *key, uint64_t value) {
  json_write_key(out, key);
  text_format(out, "\"%" PRIu64 "\"", value);
}

void json_write_raw(Text *out, const char *key, const char *json) {
  json_write_key(out, key);
  text_add(out, json);
}
