/* Reads JSON that people write: maps and contest files. Comments are allowed, and the case of
 * keys is free. The first error sticks and names its key's path; after it every getter gives a
 * value within its range, so a loader reads straight on and asks json_ok() before real work. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

#include <cjson/cJSON.h>

typedef struct JsonDocument JsonDocument;

/* A value in a document, valid until json_close(). `item` is NULL if the value is absent. */
typedef struct Json {
  JsonDocument *document;
  cJSON *item;
} Json;

/* Parses an object. A syntax error gives NULL, with the line, the column and the cause. */
JsonDocument *json_open(Span text, Error *error);
/* Takes over an object that is already parsed. */
JsonDocument *json_adopt(cJSON *root);
Json json_root(JsonDocument *document);

/* Frees the document. False if an error was noted, or if a key that is no remark ("comment",
 * "description", "_anything", ...) was never asked for. */
bool json_close(JsonDocument *document, Error *error);

bool json_ok(Json value);

/* Notes an error at `value`: "runs[2].vehicle: lies outside the map". */
__attribute__((format(printf, 2, 3))) void json_fail(Json value, const char *format, ...);

/* Accepts, unread, whatever lies under `value`: for other programs' formats. */
void json_ignore(Json value);

/* A member that must be there, and one that may. `key` must outlive the document. */
Json json_get(Json object, const char *key);
Json json_find(Json object, const char *key);

/* A value as a given type. Ranges include their ends; 30000.0 is an integer. */
double json_as_number(Json value, double least, double most);
int64_t json_as_integer(Json value, int64_t least, int64_t most);
const char *json_as_string(Json value);
/* The index in `names`, which ends with NULL. Case is free. */
int json_as_choice(Json value, const char *const *names);
/* The length of an array; 0 if it is absent or wrong. */
size_t json_length(Json array, size_t least, size_t most);

/* Members that must be there. */
double json_number(Json object, const char *key, double least, double most);
int64_t json_integer(Json object, const char *key, int64_t least, int64_t most);
const char *json_string(Json object, const char *key);

/* Members with a default. */
double json_number_or(Json object, const char *key, double least, double most, double fallback);
int64_t json_integer_or(Json object, const char *key, int64_t least, int64_t most,
                        int64_t fallback);
bool json_bool_or(Json object, const char *key, bool fallback);
const char *json_string_or(Json object, const char *key, const char *fallback);
int json_choice_or(Json object, const char *key, const char *const *names, int fallback);

/* An array's elements. Size storage by json_length() first: once an error is noted there are no
 * more turns, so the loop never runs more often than that said. */
Json json_first(Json array);
Json json_next(Json element);
#define JSON_EACH(element, array)                                                                  \
  for (Json element = json_first(array); (element).item; (element) = json_next(element))
