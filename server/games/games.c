#include "server/games/games.h"

#include "server/support/json_writer.h"

#include <strings.h>

#define X(name) extern const Game name##_game;
GAME_LIST
#undef X

#define X(name) &name##_game,
const Game *const games[] = {GAME_LIST NULL};
#undef X

/* A search by name that remembers what it passed, for the error. */
typedef struct Search {
  const char *wanted;
  Text passed;
} Search;

static bool found(Search *search, const char *name) {
  bool same = !strcasecmp(search->wanted, name);
  if (same)
    text_free(&search->passed);
  else
    text_add_listed(&search->passed, name);
  return same;
}

static void *not_found(Search *search, const char *kind, Error *error) {
  error_set(error, "unknown %s %s; choose from: %s", kind, span_quote(span_of(search->wanted)).text,
            text_string(&search->passed));
  text_free(&search->passed);
  return NULL;
}

const Game *game_named(const char *name, Error *error) {
  Search search = {.wanted = name};
  for (const Game *const *game = games; *game; game++)
    if (found(&search, (*game)->name))
      return *game;
  return not_found(&search, "game", error);
}

const Rules *game_rules(const Game *game, const char *name, Error *error) {
  static const Rules only_rules[] = {{.name = "standard", .summary = "the only rule set"}, {0}};
  Search search = {.wanted = name};
  for (const Rules *rules = game->rules ? game->rules : only_rules; rules->name; rules++)
    if (!name || found(&search, rules->name))
      return rules;
  not_found(&search, "rule set", error);
  error_prefix(error, "%s", game->name);
  return NULL;
}

const MapStyle *game_style(const Game *game, const char *name, Error *error) {
  Search search = {.wanted = name};
  for (const MapStyle *style = game->styles; style->name; style++)
    if (!name || found(&search, style->name))
      return style;
  return not_found(&search, "style", error);
}

const Importer *game_importer(const char *format, Error *error) {
  Search search = {.wanted = format};
  for (const Game *const *game = games; *game; game++)
    for (const Importer *importer = (*game)->importers; importer && importer->format; importer++)
      if (found(&search, importer->format))
        return importer;
  return not_found(&search, "format", error);
}

const Dialect *game_dialect(const char *name, Error *error) {
  Search search = {.wanted = name};
  for (const Game *const *game = games; *game; game++)
    for (const Dialect *dialect = (*game)->dialects; dialect && dialect->name; dialect++)
      if (found(&search, dialect->name))
        return dialect;
  return not_found(&search, "dialect", error);
}

void game_write_keys(Text *out, const Game *game) {
  json_begin_array(out, "keys");
  for (const KeyBinding *key = game->keys; key && key->key; key++) {
    json_begin_object(out, NULL);
    json_write_string(out, "key", key->key);
    json_write_string(out, "label", key->label);
    json_write_string(out, "press", key->press);
    json_write_string(out, "release", key->release ? key->release : "");
    json_end_object(out);
  }
  json_end_array(out);
}
