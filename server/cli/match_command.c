#include "server/cli/install_options.h"
#include "server/cli/scoreboard.h"
#include "server/cli/shared_options.h"
#include "server/contest/match.h"
#include "server/contest/progress.h"
#include "server/process/entries/entry_list.h"
#include "server/web/trial_outputs.h"

typedef struct Settings {
  PlayOptions play;
  BotOptions bots;
  OutputOptions outputs;
  bool json;
  const char *logs;
  int64_t only_run;
} Settings;

typedef struct Match {
  const Settings *settings;
  MatchPlan plan;
  Progress progress;
  Scoreboard *board;
} Match;

static const Option options[] = {
    {"run", 0, OPTION_INTEGER, offsetof(Settings, only_run), "N",
     "play only run N of each map, counted from 1", 1, 1e9},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL,
     "print a line of JSON for each bot and trial", 0, 0},
    {"logs", 0, OPTION_STRING, offsetof(Settings, logs), "FOLDER",
     "keep the last 64 KB that each bot printed in each trial", 0, 0},
    {"draw", 0, OPTION_FLAG, offsetof(Settings, bots.job.launch.drawing), NULL,
     "let bots draw their thoughts, as they do under -v", 0, 0},
    {0},
};

static bool on_result(void *context, const JobResult *result, Error *error) {
  Match *match = context;
  if (match->settings->json)
    progress_clear(&match->progress);
  bool ok = scoreboard_add(match->board, result, error);
  progress_report(&match->progress, result);
  return ok;
}

static bool play(Match *match, Error *error) {
  const Settings *settings = match->settings;
  EventLoop *loop = event_loop_create();
  TrialOutputs *outputs =
      trial_outputs_open(loop, &settings->outputs, match->progress.total == 1, error);
  bool ok = outputs != NULL;
  if (ok) {
    Error later;
    match->board = scoreboard_create(&match->plan.bots, &match->plan.maps, settings->json);
    ok = match_play(loop, &match->plan, trial_outputs_for_jobs(outputs), on_result, match, error);
    progress_clear(&match->progress);
    ok = scoreboard_finish(match->board, ok, ok ? error : &later) && ok;
    ok = trial_outputs_close(outputs, ok ? error : &later) && ok;
  }
  event_loop_free(loop);
  return ok;
}

static int prepare(Match *match, Settings *settings, const StringList *operands, Error *error) {
  if (!settings->bots.specs.count || !operands->count)
    return USAGE(error, "name at least one --bot and one map");
  if (!map_list_open(&match->plan.maps, operands, error))
    return EXIT_FAILED;
  for (size_t i = 0; settings->only_run && i < match->plan.maps.count; i++)
    if (!map_keep_run(match->plan.maps.maps[i], settings->only_run, error))
      return EXIT_USAGE;
  if (!play_options_settle(&settings->play, match->plan.maps.maps, match->plan.maps.count, error) ||
      !bot_options_settle(&settings->bots, &settings->play, error) ||
      !bot_list_parse(&match->plan.bots, &settings->bots.specs, error))
    return EXIT_USAGE;
  settings->bots.job.launch.drawing |= output_options_view(&settings->outputs);
  return match_count_trials(&match->plan, &match->progress.total, error) ? EXIT_DONE : EXIT_USAGE;
}

static int run(void *given, const StringList *operands, Error *error) {
  Settings *settings = given;
  Match match = {
      .settings = settings,
      .plan = {.play = &settings->play, .options = &settings->bots.job, .logs = settings->logs}};
  int status = prepare(&match, settings, operands, error);
  EntryList entries = {.options = install_options_unconfined(&settings->bots.job)};
  if (status == EXIT_DONE &&
      !(entry_list_prepare(&entries, &match.plan.bots, error) && play(&match, error)))
    status = EXIT_FAILED;
  entry_list_free(&entries);
  bot_list_free(&match.plan.bots);
  map_list_free(&match.plan.maps);
  return status;
}

const Command match_command = {
    .name = "match",
    .operands = "--bot BOT... MAP...",
    .summary = "Start bots, play each on each map, and print the scores.",
    .details =
        "A BOT may also be a folder, an archive or a source file, as a tournament takes "
        "them.\n" MAP_OPERAND_HELP "\nLower scores are better. The clock runs in real time unless "
        "--lockstep or --speed is given.",
    .examples = "syrtis match --lockstep --bot champion --bot field rover\n"
                "syrtis match -v --bot 'mine=python3 bot.py' rover:maze:7\n"
                "syrtis match --rules 2008 --speed 4 --json --bot ./bin/run tr01.wrld",
    .groups = {{bot_options, offsetof(Settings, bots)},
               {play_options, offsetof(Settings, play)},
               {output_options, offsetof(Settings, outputs)},
               {options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.bots = DEFAULT_BOT_OPTIONS},
    .run = run,
};
