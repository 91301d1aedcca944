#include "server/cli/play_options.h"
#include "server/cli/progress.h"
#include "server/cli/scoreboard.h"
#include "server/contest/pairings.h"
#include "server/maps/map_source.h"
#include "server/support/file.h"
#include "server/web/trial_outputs.h"

#include <inttypes.h>

typedef struct Settings {
  PlayOptions play;
  BotOptions bots;
  OutputOptions outputs;
  bool json;
  const char *logs;
} Settings;

typedef struct Match {
  const Settings *settings;
  MapList maps;
  BotList bots;
  size_t map_index;
  uint64_t index_in_map, number;
  Progress progress;
  Scoreboard *board;
  TrialOutputs *outputs;
} Match;

static const Option options[] = {
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL,
     "print a line of JSON for each bot and trial", 0, 0},
    {"logs", 0, OPTION_STRING, offsetof(Settings, logs), "FOLDER",
     "keep the last 64 KB that each bot printed in each trial", 0, 0},
    {"draw", 0, OPTION_FLAG, offsetof(Settings, bots.runner.drawing), NULL,
     "let bots draw their thoughts, as they do under -v", 0, 0},
    {0},
};

static bool next_job(void *context, Job *job) {
  Match *match = context;
  if (match->map_index == match->maps.count)
    return false;
  const Map *map = match->maps.maps[match->map_index];
  uint64_t pairings = pairing_count(match->bots.count, map);
  job->setup = play_options_setup(&match->settings->play, map, match->index_in_map / pairings);
  job->number = match->number++;
  for (int seat = 0; seat < map->facts.seats; seat++)
    job->bots[seat] =
        &match->bots
             .bots[pairing_player(match->bots.count, map, match->index_in_map % pairings, seat)];
  if (++match->index_in_map == pairings * (uint64_t)match->settings->play.seeds) {
    match->index_in_map = 0;
    match->map_index++;
  }
  return true;
}

static void on_start(void *context, const Job *job, Trial *trial) {
  (void)job;
  trial_outputs_watch(((Match *)context)->outputs, trial);
}

static bool keep_logs(const char *folder, const JobResult *result, Error *error) {
  const TrialSetup *setup = &result->job->setup;
  bool ok = true;
  for (int seat = 0; ok && seat < setup->map->facts.seats; seat++) {
    Text path = {0};
    text_format(&path, "%s/%04" PRIu64 "-", folder, result->job->number + 1);
    text_add_file_name(&path, setup->map->name);
    text_format(&path, "-%d-", seat);
    text_add_file_name(&path, setup->labels[seat]);
    text_add(&path, ".log");
    ok = file_write(path.data, result->logs[seat], error);
    text_free(&path);
  }
  return ok;
}

static bool on_result(void *context, const JobResult *result, Error *error) {
  Match *match = context;
  if (match->settings->json)
    progress_clear(&match->progress);
  bool ok = scoreboard_add(match->board, result, error);
  progress_report(&match->progress, result);
  return ok && (!match->settings->logs || keep_logs(match->settings->logs, result, error));
}

static bool play(Match *match, Error *error) {
  static const RunnerHooks hooks = {next_job, on_start, on_result};
  const Settings *settings = match->settings;
  if (settings->logs && !file_make_folder(settings->logs, error))
    return false;
  EventLoop *loop = event_loop_create();
  match->outputs = trial_outputs_open(loop, &settings->outputs, match->progress.total == 1, error);
  bool ok = match->outputs != NULL;
  if (ok) {
    Error later;
    match->board = scoreboard_create(&match->bots, settings->json);
    ok = runner_run(loop, &settings->bots.runner, &hooks, match, error);
    progress_clear(&match->progress);
    ok = scoreboard_finish(match->board, ok, ok ? error : &later) && ok;
    ok = trial_outputs_close(match->outputs, ok ? error : &later) && ok;
  }
  event_loop_free(loop);
  return ok;
}

static int prepare(Match *match, Settings *settings, const StringList *operands, Error *error) {
  if (!settings->bots.specs.count || !operands->count)
    return USAGE(error, "name at least one --bot and one map");
  if (!map_list_open(&match->maps, operands, error))
    return EXIT_FAILED;
  if (!play_options_settle(&settings->play, match->maps.maps, match->maps.count, error) ||
      !bot_options_settle(&settings->bots, &settings->play, error) ||
      !bot_list_parse(&match->bots, &settings->bots.specs, error))
    return EXIT_USAGE;
  settings->bots.runner.drawing |= settings->outputs.view;
  for (size_t i = 0; i < match->maps.count; i++) {
    uint64_t pairings = pairing_count(match->bots.count, match->maps.maps[i]);
    if (!pairings)
      return USAGE(error, "%s has two seats: give --bot twice", match->maps.operands[i]);
    match->progress.total += pairings * (uint64_t)settings->play.seeds;
  }
  return EXIT_DONE;
}

static int run(void *settings, const StringList *operands, Error *error) {
  Match match = {.settings = settings};
  int status = prepare(&match, settings, operands, error);
  if (status == EXIT_DONE && !play(&match, error))
    status = EXIT_FAILED;
  bot_list_free(&match.bots);
  map_list_free(&match.maps);
  return status;
}

const Command match_command = {
    .name = "match",
    .operands = "--bot BOT... MAP...",
    .summary = "Start bots, play each on each map, and print the scores.",
    .details = MAP_OPERAND_HELP "\nLower scores are better. The clock runs in real time unless "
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
