#include "server/cli/install_options.h"
#include "server/cli/shared_options.h"
#include "server/contest/compare.h"
#include "server/process/entries/entry_list.h"
#include "server/support/file.h"

typedef struct Settings {
  PlayOptions play;
  BotOptions bots;
  double margin_percent;
  int64_t worst;
  bool all, json;
  const char *record, *logs;
} Settings;

static const Option options[] = {
    {"all", 0, OPTION_FLAG, offsetof(Settings, all), NULL,
     "play every map and seed, even once the answer is clear", 0, 0},
    {"margin", 0, OPTION_NUMBER, offsetof(Settings, margin_percent), "PERCENT",
     "a difference that is too small to matter (default: 0.1)", 0, 100},
    {"worst", 0, OPTION_INTEGER, offsetof(Settings, worst), "N",
     "show the N worst regressions (default: 5)", 0, 1000},
    {"record", 0, OPTION_STRING, offsetof(Settings, record), "FOLDER",
     "record each trial to this folder", 0, 0},
    {"logs", 0, OPTION_STRING, offsetof(Settings, logs), "FOLDER",
     "keep each bot's output in this folder", 0, 0},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL, "print the result as one line of JSON",
     0, 0},
    SEEDS_OPTION(offsetof(Settings, play), "enough for 200 pairs"),
    {0},
};

static int prepare(ComparePlan *plan, Settings *settings, const StringList *operands,
                   Error *error) {
  if (settings->bots.specs.count != SIDES || !operands->count)
    return USAGE(error, "give --bot twice, the baseline first, and at least one map");
  if (!map_list_expand(&plan->maps, operands, error))
    return EXIT_FAILED;
  int status = compare_prepare(plan, error);
  settings->bots.job.replays = true;
  if (status == EXIT_DONE && (!bot_options_settle(&settings->bots, &settings->play, error) ||
                              !bot_list_parse(&plan->bots, &settings->bots.specs, error)))
    return EXIT_USAGE;
  return status;
}

/* What a `match` of one pair has in common with this comparison. */
static void add_match_words(const Settings *settings, Text *options_words, Text *bot_words) {
  BotOptions usual = DEFAULT_BOT_OPTIONS;
  usual.job.jobs = settings->bots.job.jobs;
  options_add_changed(options_words, PLAY_OPTIONS_BUT_SEEDS, &settings->play,
                      &(PlayOptions){.pace.speed = 1});
  options_add_changed(bot_words, bot_options, &settings->bots, &usual);
  for (int side = 0; side < SIDES; side++) {
    text_add(bot_words, " --bot ");
    text_add_shell_word(bot_words, settings->bots.specs.items[side]);
  }
}

/* What was found before an interruption is shown too. */
static bool play(ComparePlan *plan, const Settings *settings, Error *error) {
  Text words[2] = {{0}};
  add_match_words(settings, &words[0], &words[1]);
  plan->match_options = text_string(&words[0]);
  plan->match_bots = text_string(&words[1]);
  EventLoop *loop = event_loop_create();
  TrialOutputs *outputs =
      trial_outputs_open(loop, &(OutputOptions){.record = settings->record}, false, error);
  Comparison comparison = {0};
  bool ok =
      outputs && compare_play(plan, trial_outputs_for_jobs(outputs), loop, &comparison, error);
  Error later;
  ok = outputs && trial_outputs_close(outputs, ok ? error : &later) && ok;
  event_loop_free(loop);
  Text out = {0};
  if (comparison.test.pairs)
    (settings->json ? comparison_add_json : comparison_add_text)(&out, &comparison);
  ok = file_print(text_span(&out), error) && ok;
  comparison_free(&comparison);
  text_free(&out);
  text_free(&words[0]);
  text_free(&words[1]);
  return ok;
}

static int run(void *given, const StringList *operands, Error *error) {
  Settings *settings = given;
  ComparePlan plan = {.play = &settings->play,
                      .options = &settings->bots.job,
                      .margin = settings->margin_percent / 100,
                      .worst_limit = (size_t)settings->worst,
                      .all = settings->all,
                      .logs = settings->logs};
  int status = prepare(&plan, settings, operands, error);
  plan.entries.options = install_options_unconfined(&settings->bots.job);
  if (status == EXIT_DONE &&
      !(entry_list_prepare(&plan.entries, &plan.bots, error) && play(&plan, settings, error)))
    status = EXIT_FAILED;
  entry_list_free(&plan.entries);
  bot_list_free(&plan.bots);
  map_list_free(&plan.maps);
  return status;
}

const Command compare_command = {
    .name = "compare",
    .operands = "--bot BASELINE --bot CANDIDATE MAP...",
    .summary = "Tell whether one bot is better than another, and stop once that is clear.",
    .details = "Both bots play the same maps and seeds, in lockstep unless --speed is "
               "given.\n" MAP_OPERAND_HELP,
    .examples = "syrtis compare --bot old=./bot-old --bot new=./bot rover:all:1-50\n"
                "syrtis compare --bot champion --bot 'python3 bot.py' --speed 4 --seeds 10 rover",
    .groups = {{bot_options, offsetof(Settings, bots)},
               {options, 0},
               {PLAY_OPTIONS_BUT_SEEDS, offsetof(Settings, play)},
               {replay_options, offsetof(Settings, bots)}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.bots = DEFAULT_BOT_OPTIONS, .margin_percent = 0.1, .worst = 5},
    .run = run,
};
