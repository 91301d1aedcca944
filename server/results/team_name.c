#include "server/results/team_name.h"

#include "common/base/alloc.h"
#include "common/base/text.h"

#include <utf8proc.h>

/* NULL unless it is UTF-8. */
static char *mapped(const char *given, utf8proc_option_t options) {
  uint8_t *result = NULL;
  utf8proc_map((const uint8_t *)given, 0, &result,
               options | UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  return (char *)result;
}

/* Takes a character off the start of some UTF-8. */
static Span next_character(const char **rest, int32_t *code) {
  Span character = {*rest, (size_t)utf8proc_iterate((const uint8_t *)*rest, -1, code)};
  *rest += character.length;
  return character;
}

static bool is_space(int32_t code) {
  return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS || (code >= '\t' && code <= '\r');
}

char *team_name_normal(const char *given) {
  char *composed = mapped(given, 0);
  if (!composed)
    return alloc_string(given);
  const char *start = NULL;
  const char *end = NULL;
  for (const char *rest = composed; *rest;) {
    int32_t code = 0;
    Span character = next_character(&rest, &code);
    if (!is_space(code)) {
      start = start ? start : character.data;
      end = rest;
    }
  }
  char *name = start ? alloc_format("%.*s", (int)(end - start), start) : alloc_string("");
  free(composed);
  return name;
}

char *team_name_loose(const char *given) {
  char *folded = mapped(given, UTF8PROC_CASEFOLD);
  Text kept = {0};
  for (const char *rest = folded; rest && *rest;) {
    int32_t code = 0;
    Span character = next_character(&rest, &code);
    /* The letters, marks and numbers are the categories up to this one. */
    if (utf8proc_category(code) <= UTF8PROC_CATEGORY_NO)
      text_add_span(&kept, character);
  }
  free(folded);
  return kept.length ? kept.data : alloc_string(given);
}

bool team_name_check(const char *name, Error *error) {
  size_t length = strlen(name);
  bool ok = length && length <= TEAM_NAME_LIMIT && span_utf8_length(span_of(name)) == length;
  for (const char *rest = name; ok && *rest;) {
    int32_t code = 0;
    next_character(&rest, &code);
    ok = utf8proc_category(code) != UTF8PROC_CATEGORY_CC;
  }
  return ok || FAIL(error,
                    "a team's name is 1 to %d bytes of UTF-8 without tabs or other control "
                    "characters, not %s",
                    TEAM_NAME_LIMIT, span_quote(span_of(name)).text);
}
