#include "server/support/json_syntax.h"

#include "common/base/text.h"

#include <ctype.h>

static void add_place(Span text, size_t offset, Error *error) {
  size_t line = 1;
  size_t column = 1;
  for (size_t i = 0; i < offset && i < text.length; i++) {
    bool lone_return = text.data[i] == '\r' && (i + 1 == text.length || text.data[i + 1] != '\n');
    if (text.data[i] == '\n' || lone_return) {
      line++;
      column = 1;
    } else if ((text.data[i] & 0xc0) != 0x80) {
      column++;
    }
  }
  error_prefix(error, "line %zu, column %zu", line, column);
}

/* The closing quote, or the end of the line if it has none. */
static char *string_end(char *quote) {
  char *end = quote + 1;
  while (*end && *end != '"' && *end != '\n')
    end += *end == '\\' && end[1] ? 2 : 1;
  return end;
}

/* Replaces comments by spaces, since cJSON_Minify would move the places that errors name. Also
 * checks what cJSON does not: size, depth, and strings that it would silently cut or run on.
 * Gives the place of a fault, or NULL. */
static char *prepare(char *at, Error *error) {
  size_t values = 0;
  int depth = 0;
  for (; *(at += strcspn(at, "\"/#,[]{}")); at++) {
    char *end = at;
    if (*at == '"') {
      end = string_end(at);
      if (*end != '"')
        return error_set(error, "this string has no closing quote"), at;
      if (memmem(at, (size_t)(end - at), "\\u0000", 6))
        return error_set(error, "this string holds a NUL character"), at;
    } else if (at[0] == '/' && at[1] == '*') {
      if (!(end = strstr(at + 2, "*/")))
        return error_set(error, "this comment has no end"), at;
      memset(at, ' ', (size_t)(++end - at) + 1);
    } else if (at[0] == '#' || (at[0] == '/' && at[1] == '/')) {
      memset(at, ' ', strcspn(at, "\r\n"));
    } else if (*at == ']' || *at == '}') {
      depth--;
    } else if (*at != ',' && *at != '/' && ++depth > JSON_DEPTH_LIMIT) {
      return error_set(error, "brackets nest deeper than the limit of %d", JSON_DEPTH_LIMIT), at;
    } else if (++values > JSON_VALUE_LIMIT) {
      return error_set(error, "there are more values than the limit of %d", JSON_VALUE_LIMIT), at;
    }
    at = end;
  }
  return NULL;
}

static const char *skip_space(const char *at) {
  return at + strspn(at, " \t\r\n");
}

static const char *previous_mark(const char *text, const char *at) {
  while (at > text && isspace((unsigned char)*--at))
    ;
  return at;
}

/* Where a key's opening quote is missing, cJSON stops one character late. */
static bool overshot(const char *text, const char *stop) {
  if (stop < text + 2 || strchr(" \t\r\n,:[{0123456789", stop[-1]))
    return false;
  char before = *previous_mark(text, stop - 1);
  return before == ',' || (before == '{' && stop[-1] != '}');
}

/* Gives the place to report. */
static const char *explain(const char *text, const char *stop, Error *error) {
  stop -= overshot(text, stop);
  const char *at = skip_space(stop);
  const char *before = previous_mark(text, at);
  Quoted found = span_quote((Span){at, *at ? 1 + strcspn(at + 1, " \t\r\n,:") : 0});
  if (!*at)
    error_set(error, at == skip_space(text)
                         ? "there is no JSON here: the file is empty"
                         : "the file ends too soon: a closing bracket is missing");
  else if (*before == ',' && (*at == '}' || *at == ']'))
    return error_set(error, "a comma is not allowed before the closing '%c'", *at), before;
  else if (*at == ':' && *before == '"')
    error_set(error,
              "a key stands where a list needs a value: a '{' or a ']' is missing before it");
  else if (*at == '\'' || !strncmp(at, "\xe2\x80", 2))
    error_set(error, "strings and keys need straight double quotes (\")");
  else if (at == before)
    error_set(error, "this is not JSON: it starts with %s", found.text);
  else if (strchr("}]", *at) && *before != ':')
    error_set(error, "this '%c' closes nothing that is open", *at);
  else if (!strchr(",:[{", *before))
    error_set(error, "a ',' or ':' is missing before %s, or it does not belong here", found.text);
  else
    error_set(error, "expected %s, found %s",
              *before == ':' ? "a value" : "a quoted key or a value", found.text);
  return at;
}

cJSON *json_parse(Span text, Error *error) {
  Text copy = {0};
  text_add_span(&copy, text);
  text_add_char(&copy, ' ');
  cJSON *root = NULL;
  const char *fault = prepare(copy.data, error);
  if (!fault) {
    const char *stop = copy.data;
    root = cJSON_ParseWithLengthOpts(copy.data, copy.length + 1, &stop, true);
    fault = root ? NULL : explain(copy.data, stop, error);
  }
  if (fault)
    add_place(text, (size_t)(fault - copy.data), error);
  text_free(&copy);
  return root;
}
