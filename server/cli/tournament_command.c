#include "common/base/alloc.h"
#include "server/cli/contest_file.h"
#include "server/cli/contest_options.h"
#include "server/cli/entry_table.h"
#include "server/cli/install_options.h"
#include "server/cli/shared_options.h"
#include "server/contest/entry_roster.h"
#include "server/contest/secret_seed.h"
#include "server/contest/tournament.h"
#include "server/process/entries/submissions.h"
#include "server/results/formats.h"
#include "server/support/file.h"

#include <unistd.h>

static const double default_cut = 0.5;

typedef struct Settings {
  PlayOptions play;
  BotOptions bots;
  OutputOptions outputs;
  RosterOptions roster;
  Presentation presentation;
  const char *store, *format, *shard;
  InstallSettings install;
  StringList entries;
  double cut;
  bool dry_run, draw_seed, prune, retry_faults, json;
} Settings;

static const Option options[] = {
    {"store", 0, OPTION_STRING, offsetof(Settings, store), "FILE",
     "the SQLite file for the results; it is created if it is missing", 0, 0},
    {"entries", 0, OPTION_LIST, offsetof(Settings, entries), "FOLDER",
     "enter each folder, archive and program in FOLDER, under its name", 0, 0},
    {"format", 0, OPTION_STRING, offsetof(Settings, format), "NAME",
     "league (the default), or heats: one for each map, in order", 0, 0},
    {"cut", 0, OPTION_NUMBER, offsetof(Settings, cut), "SHARE",
     "the share of the field that goes out after a heat (default: 0.5)", 0.01, 0.99},
    {"shard", 0, OPTION_STRING, offsetof(Settings, shard), "I/N",
     "play only share I of N of a league, for 'syrtis merge'", 0, 0},
    {"draw-seed", 0, OPTION_FLAG, offsetof(Settings, draw_seed), NULL,
     "only give the store its secret seed, for shards to start from", 0, 0},
    {"retry-faults", 0, OPTION_FLAG, offsetof(Settings, retry_faults), NULL,
     "play again each stored trial that a bot's fault ended", 0, 0},
    {"prune", 0, OPTION_FLAG, offsetof(Settings, prune), NULL,
     "withdraw the store's entries, maps and seeds that are not named here", 0, 0},
    {"dry-run", 0, OPTION_FLAG, offsetof(Settings, dry_run), NULL,
     "install each entry and say what would run, but play and keep nothing", 0, 0},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL,
     "print the standings as a line of JSON for each bot", 0, 0},
    {0},
};

extern const Command tournament_command;

typedef struct Setup {
  Settings *settings;
  ContestFile file;
  TournamentPlan plan;
  Strings paths; /* that were resolved */
} Setup;

static void resolve(Setup *setup, const char **path) {
  if (*path)
    *path = strings_take(&setup->paths, path_resolve(*path));
}

/* Paths in the file start at its folder, and those on the command line do not. */
static bool read_contest_file(Setup *setup, const char *path, Error *error) {
  Settings *settings = setup->settings;
  resolve(setup, &settings->store);
  if (settings->roster.path && file_is_regular(settings->roster.path))
    resolve(setup, &settings->roster.path);
  resolve(setup, &settings->outputs.record);
  for (size_t i = 0; i < settings->install.shared.count; i++)
    resolve(setup, &settings->install.shared.items[i]);
  for (size_t i = 0; i < settings->entries.count; i++)
    resolve(setup, &settings->entries.items[i]);
  secrets_add(&setup->plan.entries.secrets, path);
  char *folder = file_folder(path);
  bool ok = contest_file_read(&setup->file, path, &tournament_command, settings, error) &&
            (!chdir(folder) || FAIL(error, "%s: %s", folder, strerror(errno)));
  free(folder);
  return ok;
}

static bool read_shard(const char *text, TournamentPlan *plan, Error *error) {
  char *copy = alloc_string(text);
  char *total = copy;
  bool ok = seed_parse(strsep(&total, "/"), &plan->shard) && total &&
            seed_parse(total, &plan->shards) && plan->shard >= 1 && plan->shard-- <= plan->shards &&
            plan->shards <= TOURNAMENT_TRIAL_LIMIT;
  free(copy);
  return ok || FAIL(error, "--shard takes I/N, with I from 1 to N, not %s",
                    span_quote(span_of(text)).text);
}

static bool read_format(const Settings *settings, TournamentPlan *plan, Error *error) {
  bool heats = settings->format && !strcasecmp(settings->format, "heats");
  if (settings->format && !heats && strcasecmp(settings->format, "league") != 0)
    return FAIL(error, "--format takes league or heats, not %s",
                span_quote(span_of(settings->format)).text);
  if (settings->cut && !heats)
    return FAIL(error, "--cut needs --format heats");
  if (settings->shard && heats)
    return FAIL(error,
                "only a league can be played in shards: each heat depends on the one before");
  if (settings->play.pace.no_deadlines)
    return FAIL(error, "a tournament needs its deadlines; debug a bot under 'syrtis match'");
  plan->cut = heats && !settings->cut ? default_cut : settings->cut;
  return read_shard(settings->shard ? settings->shard : "1/1", plan, error);
}

static bool apply_roster(Setup *setup, Error *error) {
  Strings teams;
  Text notes = {0};
  bool ok = roster_read(&setup->settings->roster, &teams, error);
  if (ok && teams.count) {
    secrets_add(&setup->plan.entries.secrets, setup->settings->roster.path);
    entry_roster_apply(&setup->plan.bots, &teams, &notes);
  }
  fputs(text_string(&notes), stderr);
  text_free(&notes);
  strings_free(&teams);
  return ok;
}

static bool read_bots(Setup *setup, Error *error) {
  Settings *settings = setup->settings;
  const ContestFile *file = &setup->file;
  for (size_t i = 0; i < file->specs.count; i++)
    string_list_add(&settings->bots.specs, file->specs.items[i]);
  bool ok = settings->bots.specs.count > ENTRY_LIMIT ||
            bot_list_parse(&setup->plan.bots, &settings->bots.specs, error);
  for (size_t i = 0; ok && i < file->names.count; i++)
    bot_list_add(&setup->plan.bots, span_of(file->names.items[i]),
                 span_trim(span_of(file->commands.items[i])));
  for (size_t i = 0; ok && i < settings->entries.count; i++)
    ok = submissions_add(&setup->plan.bots, settings->entries.items[i],
                         &setup->plan.entries.secrets, error);
  if (!ok || !bot_list_check_spelling(&setup->plan.bots, error) || !apply_roster(setup, error))
    return false;
  if (settings->bots.specs.count > ENTRY_LIMIT || setup->plan.bots.count > ENTRY_LIMIT)
    return FAIL(error, "that is more entries than the limit of %d", ENTRY_LIMIT);
  if (!setup->plan.bots.count)
    return FAIL(error, "name at least one entry, with --bot or --entries");

  return true;
}

static int prepare(Setup *setup, const StringList *operands, Error *error) {
  Settings *settings = setup->settings;
  TournamentPlan *plan = &setup->plan;
  bool has_bots = settings->bots.specs.count || settings->entries.count;
  if (!operands->count || (!has_bots && (operands->count > 1 || access(operands->items[0], F_OK) ||
                                         file_is_folder(operands->items[0]))))
    return USAGE(error, "name entries and maps, or one contest file that is there");
  bool has_file = !has_bots || (operands->count == 1 && contest_file_is_at(operands->items[0]));
  if (has_file && !read_contest_file(setup, operands->items[0], error))
    return EXIT_FAILED;
  settings->bots.job.replays = true;
  settings->bots.job.launch.drawing = output_options_view(&settings->outputs);
  if (!settings->store && !settings->dry_run)
    return USAGE(error, "give --store FILE, for the results");
  *plan = (TournamentPlan){.play = &settings->play,
                           .presentation = settings->presentation,
                           .options = &settings->bots.job,
                           .store = settings->store,
                           .record = settings->outputs.record,
                           .prune = settings->prune,
                           .retry_faults = settings->retry_faults,
                           .entries = plan->entries};
  tournament_hide_outputs(plan);
  if (!read_format(settings, plan, error) || !presentation_check(&settings->presentation, error) ||
      !read_bots(setup, error))
    return EXIT_USAGE;
  if (!map_list_open(&plan->maps, has_file ? &setup->file.maps : operands, error))
    return EXIT_FAILED;
  map_list_tell_names_apart(&plan->maps);
  if (!play_options_settle(&settings->play, plan->maps.maps, plan->maps.count, error) ||
      !bot_options_settle(&settings->bots, &settings->play, error) ||
      !tournament_count_trials(plan, error))
    return EXIT_USAGE;
  if (settings->draw_seed && !settings->dry_run)
    return EXIT_DONE;
  plan->entries.options = install_options_settle(&settings->install, plan->options);
  return tournament_examine_entries(plan, settings->dry_run, error) ? EXIT_DONE : EXIT_FAILED;
}

static bool print_standings(const Setup *setup, Store *store, Error *error) {
  Standings standings;
  Text out = {0};
  bool ok = standings_read(&standings, store, AS_STORED, error);
  if (ok && (standings.count > setup->plan.bots.count ||
             standings.map_count > setup->plan.maps.count || standings.missing))
    fputs(
        "the store also holds entries, maps or seeds that were not named; --prune withdraws them\n",
        stderr);
  if (ok)
    (setup->settings->json ? standings_add_json : standings_add_table)(&out, &standings);
  ok = ok && file_print(text_span(&out), error);
  text_free(&out);
  standings_free(&standings);
  return ok;
}

static bool print_entries(const Setup *setup, Error *error) {
  Text out = {0};
  (setup->settings->json ? entry_table_add_json : entry_table_add_text)(&out, &setup->plan.entries);
  bool ok = file_print(text_span(&out), error);
  text_free(&out);
  return ok;
}

static Store *open_store(const char *path, Error *error) {
  char *folder = file_folder(path);
  Store *store = file_make_folder(folder, error) ? store_open(path, STORE_WRITE, error) : NULL;
  free(folder);
  return store;
}

static bool draw_seed(Setup *setup, Error *error) {
  Store *store = open_store(setup->settings->store, error);
  if (!store)
    return false;
  store_begin(store);
  bool ok = secret_seed_settle(store, setup->plan.play, &setup->plan.maps, NULL, error);
  ok = store_end(store, ok, error);
  store_close(store);
  return ok;
}

static bool play(Setup *setup, Error *error) {
  if (setup->settings->draw_seed)
    return draw_seed(setup, error);
  Store *store = open_store(setup->settings->store, error);
  EventLoop *loop = event_loop_create();
  TrialOutputs *outputs = store ? trial_outputs_open(loop, &setup->settings->outputs,
                                                     setup->plan.trial_count == 1, error)
                                : NULL;
  bool ok =
      outputs && tournament_play(loop, &setup->plan, store, trial_outputs_for_jobs(outputs), error);
  Error later;
  ok = outputs && trial_outputs_close(outputs, ok ? error : &later) && ok;
  event_loop_free(loop);
  ok = ok && (setup->plan.shards > 1 || print_standings(setup, store, error));
  store_close(store);
  return ok;
}

static int run(void *settings, const StringList *operands, Error *error) {
  Setup setup = {.settings = settings};
  int status = prepare(&setup, operands, error);
  if (status == EXIT_DONE &&
      !(setup.settings->dry_run ? print_entries(&setup, error) : play(&setup, error)))
    status = EXIT_FAILED;
  program_watch_free(setup.plan.watch);
  entry_list_free(&setup.plan.entries);
  free(setup.plan.install_folder);
  map_list_free(&setup.plan.maps);
  bot_list_free(&setup.plan.bots);
  contest_file_free(&setup.file);
  strings_free(&setup.paths);
  return status;
}

const Command tournament_command = {
    .name = "tournament",
    .operands = "(--store FILE --bot ENTRY... MAP... | CONTEST.json)",
    .summary = "Play a league or heats among confined entries, and store the results.",
    .details = "An ENTRY is a built-in bot, a command, a .py, .js, .c or .deja file, or a folder, "
               "zip or tar\n"
               "archive with one `run`, Makefile or such file. A contest file holds \"bots\", "
               "\"maps\" and any\n"
               "of these options. The same command again plays only what the store "
               "lacks.\n"
               "Here the seed is random and secret unless --seed is given, and the store keeps "
               "it.\n" MAP_OPERAND_HELP,
    .examples =
        "syrtis tournament --dry-run --entries submissions rover\n"
        "syrtis tournament --store league.db --lockstep --seeds 5 --entries submissions rover\n"
        "syrtis tournament --store cup.db --format heats --bot champion --bot a=a/icfp08.tgz maps\n"
        "syrtis tournament contest.json --shard 2/8 --store shard-2.db",
    .groups = {{options, 0},
               {roster_options, offsetof(Settings, roster)},
               {presentation_options, offsetof(Settings, presentation)},
               {install_options, offsetof(Settings, install)},
               {bot_options, offsetof(Settings, bots)},
               {replay_options, offsetof(Settings, bots)},
               {play_options, offsetof(Settings, play)},
               {output_options, offsetof(Settings, outputs)}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.bots = DEFAULT_BOT_OPTIONS},
    .run = run,
};
