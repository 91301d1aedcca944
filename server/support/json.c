#include "server/support/json.h"

#include "common/base/alloc.h"
#include "common/base/spelling.h"
#include "common/base/text.h"
#include "server/support/json_syntax.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

/* Marks in cJSON's `type`, above the bits that it uses. */
enum { WAS_READ = 1 << 12, IS_IGNORED = 1 << 13 };
enum { MISSED_KEY_LIMIT = 128 };

struct JsonDocument {
  cJSON *root;
  bool failed;
  Error error;
  const char *missed[MISSED_KEY_LIMIT]; /* keys asked for in vain: what a misspelling may mean */
  size_t missed_count;
};

JsonDocument *json_adopt(cJSON *root) {
  JsonDocument *document = NEW(JsonDocument, 1);
  document->root = root;
  return document;
}

JsonDocument *json_open(Span text, Error *error) {
  cJSON *root = json_parse(text, error);
  if (cJSON_IsObject(root))
    return json_adopt(root);
  if (root)
    error_set(error, "line 1: the file must hold one JSON object, { ... }");
  cJSON_Delete(root);
  return NULL;
}

Json json_root(JsonDocument *document) {
  return (Json){document, document->root};
}

bool json_ok(Json value) {
  return !value.document->failed;
}

static bool add_path(const cJSON *from, const cJSON *to, Text *path) {
  size_t length = path->length;
  size_t index = 0;
  for (const cJSON *child = from->child; from != to && child; child = child->next, index++) {
    if (child != to && !child->child)
      continue;
    if (child->string) {
      Quoted key = span_quote(span_of(child->string));
      text_format(path, "%s%.*s", length ? "." : "", (int)strlen(key.text) - 2, key.text + 1);
    } else {
      text_format(path, "[%zu]", index);
    }
    if (add_path(child, to, path))
      return true;
    text_truncate(path, length);
  }
  return from == to;
}

void json_fail(Json value, const char *format, ...) {
  JsonDocument *document = value.document;
  if (document->failed)
    return;
  document->failed = true;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(document->error.message, sizeof document->error.message, format, arguments);
  va_end(arguments);
  Text path = {0};
  if (add_path(document->root, value.item, &path) && path.length)
    error_prefix(&document->error, "%s", path.data);
  text_free(&path);
}

void json_ignore(Json value) {
  if (value.item)
    value.item->type |= WAS_READ | IS_IGNORED;
}

static bool is_remark(const char *key) {
  static const char *const remarks[] = {"comment", "comments", "description", "name",
                                        "title",   "author",   "note",        "notes"};
  for (size_t i = 0; i < COUNT_OF(remarks); i++)
    if (!strcasecmp(key, remarks[i]))
      return true;
  return *key && strchr("_$#/", *key);
}

static void refuse_key(Json object, cJSON *member) {
  const JsonDocument *document = object.document;
  Json place = {object.document, member};
  if (cJSON_GetObjectItem(object.item, member->string) != member)
    json_fail(place, "this key appears twice");
  for (size_t i = 0; i < document->missed_count; i++)
    if (spelling_is_near(member->string, document->missed[i]))
      json_fail(place, "unknown key; did you mean \"%s\"?", document->missed[i]);
  json_fail(place, "unknown key (a key that starts with \"_\" is taken as a remark)");
}

static void refuse_unread_keys(Json value) {
  if (value.item->type & IS_IGNORED)
    return;
  for (cJSON *child = value.item->child; child && json_ok(value); child = child->next) {
    if (!child->string || child->type & WAS_READ)
      refuse_unread_keys((Json){value.document, child});
    else if (!is_remark(child->string))
      refuse_key(value, child);
  }
}

bool json_close(JsonDocument *document, Error *error) {
  refuse_unread_keys(json_root(document));
  bool ok = !document->failed;
  if (!ok)
    *error = document->error;
  cJSON_Delete(document->root);
  free(document);
  return ok;
}

/* True if the value is there and of the type; notes an error if it is of another. */
static bool expect(Json value, int types, const char *wanted) {
  const cJSON *item = value.item;
  if (!item || item->type & types)
    return item != NULL;
  if (cJSON_IsString(item))
    json_fail(value, "must be %s, not the string %s", wanted,
              span_quote(span_of(item->valuestring)).text);
  else
    json_fail(value, "must be %s, not %s", wanted,
              cJSON_IsNumber(item)   ? "a number"
              : cJSON_IsArray(item)  ? "a list"
              : cJSON_IsObject(item) ? "an object"
              : cJSON_IsNull(item)   ? "null"
                                     : "true or false");
  return false;
}

static void note_missed(JsonDocument *document, const char *key) {
  for (size_t i = 0; i < document->missed_count; i++)
    if (document->missed[i] == key)
      return;
  if (document->missed_count < MISSED_KEY_LIMIT)
    document->missed[document->missed_count++] = key;
}

Json json_find(Json object, const char *key) {
  Json member = {object.document, NULL};
  if (expect(object, cJSON_Object, "an object, { ... }"))
    member.item = cJSON_GetObjectItem(object.item, key);
  if (member.item)
    member.item->type |= WAS_READ;
  else
    note_missed(object.document, key);
  return member;
}

Json json_get(Json object, const char *key) {
  Json member = json_find(object, key);
  if (member.item || !json_ok(object))
    return member;
  for (cJSON *other = object.item ? object.item->child : NULL; other; other = other->next)
    if (!(other->type & WAS_READ) && spelling_is_near(other->string, key))
      json_fail(object, "\"%s\" is missing; is %s a misspelling of it?", key,
                span_quote(span_of(other->string)).text);
  json_fail(object, "\"%s\" is missing", key);
  return member;
}

double json_as_number(Json value, double least, double most) {
  if (expect(value, cJSON_Number, "a number")) {
    double number = value.item->valuedouble;
    if (isfinite(number) && number >= least && number <= most)
      return number;
    json_fail(value, "must be from %.15g to %.15g, not %.15g", least, most, number);
  }
  return fmax(least, fmin(0, most));
}

int64_t json_as_integer(Json value, int64_t least, int64_t most) {
  const double exact = 0x1p53;
  double number = json_as_number(value, fmax((double)least, -exact), fmin((double)most, exact));
  if (number != floor(number))
    json_fail(value, "must be a whole number, not %.15g", number);
  return (int64_t)number;
}

const char *json_as_string(Json value) {
  return expect(value, cJSON_String, "a string") ? value.item->valuestring : "";
}

int json_as_choice(Json value, const char *const *names) {
  const char *given = json_as_string(value);
  for (int i = 0; names[i]; i++)
    if (!strcasecmp(given, names[i]))
      return i;
  Text choices = {0};
  for (int i = 0; names[i]; i++)
    text_add_listed(&choices, names[i]);
  json_fail(value, "must be one of %s, not %s", choices.data, span_quote(span_of(given)).text);
  text_free(&choices);
  return 0;
}

size_t json_length(Json array, size_t least, size_t most) {
  if (!expect(array, cJSON_Array, "a list, [ ... ]"))
    return 0;
  size_t length = (size_t)cJSON_GetArraySize(array.item);
  if (length >= least && length <= most)
    return length;
  json_fail(array, "must have %zu to %zu entries, not %zu", least, most, length);
  return 0;
}

double json_number(Json object, const char *key, double least, double most) {
  return json_as_number(json_get(object, key), least, most);
}

int64_t json_integer(Json object, const char *key, int64_t least, int64_t most) {
  return json_as_integer(json_get(object, key), least, most);
}

const char *json_string(Json object, const char *key) {
  return json_as_string(json_get(object, key));
}

double json_number_or(Json object, const char *key, double least, double most, double fallback) {
  Json member = json_find(object, key);
  return member.item ? json_as_number(member, least, most) : fallback;
}

int64_t json_integer_or(Json object, const char *key, int64_t least, int64_t most,
                        int64_t fallback) {
  Json member = json_find(object, key);
  return member.item ? json_as_integer(member, least, most) : fallback;
}

bool json_bool_or(Json object, const char *key, bool fallback) {
  Json member = json_find(object, key);
  return expect(member, cJSON_True | cJSON_False, "true or false") ? cJSON_IsTrue(member.item)
                                                                   : fallback;
}

const char *json_string_or(Json object, const char *key, const char *fallback) {
  Json member = json_find(object, key);
  return member.item ? json_as_string(member) : fallback;
}

int json_choice_or(Json object, const char *key, const char *const *names, int fallback) {
  Json member = json_find(object, key);
  return member.item ? json_as_choice(member, names) : fallback;
}

Json json_first(Json array) {
  bool usable = expect(array, cJSON_Array, "a list, [ ... ]") && json_ok(array);
  return (Json){array.document, usable ? array.item->child : NULL};
}

Json json_next(Json element) {
  return (Json){element.document, json_ok(element) ? element.item->next : NULL};
}
