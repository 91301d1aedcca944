#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/kits/kits.h"
#include "server/support/file.h"

typedef struct Settings {
  const char *language, *game;
} Settings;

static const Option options[] = {
    {"lang", 0, OPTION_STRING, offsetof(Settings, language), "LANGUAGE",
     "c, python (default), javascript; for some games also rust, java, deja", 0, 0},
    {"game", 0, OPTION_STRING, offsetof(Settings, game), "GAME",
     "the game that it plays (default: rover)", 0, 0},
    {0},
};

static bool show_next_step(const KitLanguage *language, const Game *game, const char *folder,
                           Error *error) {
  const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
  /* A bare name could be a strategy's. */
  char *path = alloc_format("%s%s", folder, separator);
  Text out = {0};
  text_format(&out, "Wrote a %s bot: %s%s%s. Try it:\n  syrtis match --lockstep --bot ", game->name,
              folder, separator, language->bot_path);
  text_add_shell_word(&out, path);
  text_add(&out, " --bot champion ");
  kit_add_first_map(game, &out);
  text_add_char(&out, '\n');
  bool ok = file_print(text_span(&out), error);
  text_free(&out);
  free(path);
  return ok;
}

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  if (operands->count != 1 || !*operands->items[0])
    return USAGE(error, "name one folder for the bot");
  const char *folder = operands->items[0];
  const KitLanguage *language = kit_language_named(settings->language, error);
  const Game *game = language ? game_named(settings->game, error) : NULL;
  if (!game)
    return EXIT_USAGE;
  bool ok =
      kit_write(language, game, folder, error) && show_next_step(language, game, folder, error);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command new_bot_command = {
    .name = "new-bot",
    .operands = "FOLDER",
    .summary = "Write a small bot that already plays, to start your own from.",
    .details = "FOLDER is then an entry. No file that is already there is overwritten.",
    .examples = "syrtis new-bot --lang python --game rover mybot\n"
                "syrtis new-bot --lang c --game lander rocket",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){"python", "rover"},
    .run = run,
};
