#include "server/cli/install_options.h"
#include "server/cli/shared_options.h"
#include "server/contest/checkup/checkup.h"
#include "server/games/games.h"
#include "server/process/entries/entry_list.h"
#include "server/support/file.h"

typedef struct Settings {
  const char *game;
  BotOptions bots;
  InstallSettings install;
} Settings;

static const Option options[] = {
    {"bot", 'b', OPTION_LIST, offsetof(Settings, bots.specs), "BOT",
     "the same as the operand, as other commands take it", 0, 0},
    {"game", 0, OPTION_STRING, offsetof(Settings, game), "GAME",
     "the game that it plays (default: rover)", 0, 0},
    {"start-time", 0, OPTION_NUMBER, offsetof(Settings, bots.job.launch.start_s), "SECONDS",
     "its allowance for starting and connecting (default: 15)", 0.001, 1e6},
    {"think-time", 0, OPTION_NUMBER, offsetof(Settings, bots.job.pace.think_s), "SECONDS",
     "how long to wait for a reply (default: 5)", 0.001, 1e6},
    {0},
};

static bool examine(Checkup *checkup, Error *error) {
  if (!checkup_run(checkup, error))
    return false;
  text_format(&checkup->report, "\n%d to fix, %d to look at.\n", checkup->failures,
              checkup->warnings);
  return file_print(text_span(&checkup->report), error) && !checkup->failures;
}

static int run(void *given, const StringList *operands, Error *error) {
  enum { DEFAULT_THINK_S = 5 };
  Settings *settings = given;
  const StringList *specs = operands->count ? operands : &settings->bots.specs;
  if (operands->count + settings->bots.specs.count != 1)
    return USAGE(error, "name one bot, and quote a command that has arguments");
  if (!settings->bots.job.pace.think_s)
    settings->bots.job.pace.think_s = DEFAULT_THINK_S;
  Checkup checkup = {.game = game_named(settings->game, error), .options = &settings->bots.job};
  BotList bots = {0};
  EntryList entries = {.options = install_options_settle(&settings->install, checkup.options)};
  int status = EXIT_USAGE;
  if (checkup.game && bot_list_parse(&bots, specs, error)) {
    bool installed = entry_list_install(&entries, &bots, error);
    checkup.entry = &entries.entries[0];
    status = installed && examine(&checkup, error) ? EXIT_DONE : EXIT_FAILED;
  }
  entry_list_free(&entries);
  text_free(&checkup.report);
  bot_list_free(&bots);
  return status;
}

const Command check_bot_command = {
    .name = "check-bot",
    .operands = "BOT",
    .summary = "Try a bot on the usual traps, and say what to fix.",
    .details =
        "BOT is a folder, an archive or a source file, which is installed and confined as in a\n"
        "tournament; or a command that gets HOST PORT appended. Several copies run at once.\n"
        "The exit status is 1 if there is something to fix.",
    .examples = "syrtis check-bot mybot\n"
                "syrtis check-bot --game mastermind mybot.zip\n"
                "syrtis check-bot --game lander 'python3 bot.py'",
    .groups = {{options, 0}, {install_options, offsetof(Settings, install)}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.game = "rover", .bots = DEFAULT_BOT_OPTIONS},
    .run = run,
};
