#include "client/runtime/roster.h"

#define X(name) extern const GameBots name##_bots;
BOT_LIST
#undef X

#define X(name) &name##_bots,
const GameBots *const roster[] = {BOT_LIST NULL};
#undef X

const GameBots *roster_game(Span name, Error *error) {
  for (const GameBots *const *game = roster; *game; game++)
    if (span_is(name, (*game)->game))
      return *game;
  error_set(error, "the server plays %s, a game that this program does not know",
            span_quote(name).text);
  return NULL;
}

const Strategy *roster_strategy(const GameBots *game, const char *name, Error *error) {
  for (const Strategy *const *strategy = game->strategies; *strategy; strategy++)
    if (!strcmp((*strategy)->name, name))
      return *strategy;
  Text names = {0};
  for (const Strategy *const *strategy = game->strategies; *strategy; strategy++)
    text_add_listed(&names, (*strategy)->name);
  error_set(error, "%s has no strategy %s; choose from: %s", game->game,
            span_quote(span_of(name)).text, text_string(&names));
  text_free(&names);
  return NULL;
}

bool roster_knows(const char *name) {
  Error ignored;
  for (const GameBots *const *game = roster; *game; game++)
    if (roster_strategy(*game, name, &ignored))
      return true;
  return false;
}
