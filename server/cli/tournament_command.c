#include "common/base/alloc.h"
#include "server/cli/contest_file.h"
#include "server/contest/pairings.h"
#include "server/contest/tournament.h"
#include "server/results/formats.h"
#include "server/support/file.h"

#include <unistd.h>

/* For numbers that may be 0, until the command line and the contest file have had their say. */
enum { UNSET = -1, DEFAULT_INSTALL_S = 600 };
static const double default_cut = 0.5;

typedef struct Settings {
  PlayOptions play;
  BotOptions bots;
  OutputOptions outputs;
  const char *store, *format, *shard;
  StringList entries, shared;
  double cut, install_s;
  bool no_confine, prune, retry_faults, json;
} Settings;

static const Option options[] = {
    {"store", 0, OPTION_STRING, offsetof(Settings, store), "FILE",
     "the SQLite file for the results; it is created if it is missing", 0, 0},
    {"entries", 0, OPTION_LIST, offsetof(Settings, entries), "FOLDER",
     "enter each folder and archive in FOLDER, under its name", 0, 0},
    {"format", 0, OPTION_STRING, offsetof(Settings, format), "NAME",
     "league (the default), or heats: one for each map, in order", 0, 0},
    {"cut", 0, OPTION_NUMBER, offsetof(Settings, cut), "SHARE",
     "the share of the field that goes out after a heat (default: 0.5)", 0.01, 0.99},
    {"shard", 0, OPTION_STRING, offsetof(Settings, shard), "I/N",
     "play only share I of N of a league, for 'syrtis merge'", 0, 0},
    {"retry-faults", 0, OPTION_FLAG, offsetof(Settings, retry_faults), NULL,
     "play again each stored trial that a bot's fault ended", 0, 0},
    {"prune", 0, OPTION_FLAG, offsetof(Settings, prune), NULL,
     "withdraw the store's entries, maps and seeds that are not named here", 0, 0},
    {"share", 0, OPTION_LIST, offsetof(Settings, shared), "PATH",
     "let every entry read this file or folder", 0, 0},
    {"no-confine", 0, OPTION_FLAG, offsetof(Settings, no_confine), NULL,
     "run entries and their install steps with all your rights", 0, 0},
    {"install-time", 0, OPTION_NUMBER, offsetof(Settings, install_s), "SECONDS",
     "the limit for an entry's install step (default: 600)", 0.001, 1e6},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL,
     "print the standings as a line of JSON for each bot", 0, 0},
    {0},
};

extern const Command tournament_command;

typedef struct Setup {
  Settings *settings;
  ContestFile file;
  BotList bots;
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
  resolve(setup, &settings->outputs.record);
  for (size_t i = 0; i < settings->shared.count; i++)
    resolve(setup, &settings->shared.items[i]);
  for (size_t i = 0; i < settings->entries.count; i++)
    resolve(setup, &settings->entries.items[i]);
  strings_take(&setup->plan.field.secrets.files, path_resolve(path));
  char *folder = file_folder(path);
  bool ok = contest_file_read(&setup->file, path, &tournament_command, settings, error) &&
            (!chdir(folder) || FAIL(error, "%s: %s", folder, strerror(errno)));
  free(folder);
  return ok;
}

static void fill_in_defaults(Settings *settings) {
  static const BotOptions usual = DEFAULT_BOT_OPTIONS;
  RunnerOptions *runner = &settings->bots.runner;
  const struct {
    int64_t *value, usual;
  } integers[] = {{&settings->play.latency_ms, 0},
                  {&runner->max_delay_ms, usual.runner.max_delay_ms},
                  {&runner->limits.memory_mb, usual.runner.limits.memory_mb},
                  {&runner->limits.processes, usual.runner.limits.processes},
                  {&runner->limits.output_mb, usual.runner.limits.output_mb}};
  for (size_t i = 0; i < COUNT_OF(integers); i++)
    if (*integers[i].value == UNSET)
      *integers[i].value = integers[i].usual;
  if (runner->limits.cpu_s == UNSET)
    runner->limits.cpu_s = usual.runner.limits.cpu_s;
  if (!runner->start_s)
    runner->start_s = usual.runner.start_s;
  runner->replays = true;
  runner->drawing = settings->outputs.view;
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

static int by_label(const void *a, const void *b) {
  return strcmp(((const Bot *)a)->label, ((const Bot *)b)->label);
}

static bool read_bots(Setup *setup, Error *error) {
  Settings *settings = setup->settings;
  const ContestFile *file = &setup->file;
  for (size_t i = 0; i < file->specs.count; i++)
    string_list_add(&settings->bots.specs, file->specs.items[i]);
  bool ok = settings->bots.specs.count > ENTRY_LIMIT ||
            bot_list_parse(&setup->bots, &settings->bots.specs, error);
  for (size_t i = 0; ok && i < file->names.count; i++)
    bot_list_add(&setup->bots, span_of(file->names.items[i]),
                 span_trim(span_of(file->commands.items[i])));
  for (size_t i = 0; ok && i < settings->entries.count; i++)
    ok = entry_list_add_submissions(&setup->bots, settings->entries.items[i], error);
  if (!ok || !bot_list_check_spelling(&setup->bots, error))
    return false;
  if (settings->bots.specs.count > ENTRY_LIMIT || setup->bots.count > ENTRY_LIMIT)
    return FAIL(error, "that is more entries than the limit of %d", ENTRY_LIMIT);
  if (!setup->bots.count)
    return FAIL(error, "name at least one entry, with --bot or --entries");
  qsort(setup->bots.bots, setup->bots.count, sizeof(Bot), by_label);
  return true;
}

static int by_name_then_order(const void *left, const void *right) {
  Map **a = *(Map * *const *)left;
  Map **b = *(Map * *const *)right;
  int order = strcmp((*a)->name, (*b)->name);
  return order ? order : (a > b) - (a < b);
}

/* A store knows a map by its name, so the second "canyon" becomes "canyon (2)". */
static void tell_names_apart(const MapList *maps) {
  Map ***sorted = NEW(Map **, maps->count);
  for (size_t i = 0; i < maps->count; i++)
    sorted[i] = &maps->maps[i];
  qsort((void *)sorted, maps->count, sizeof *sorted, by_name_then_order);
  for (size_t first = 0, i = 1; i < maps->count; i++) {
    Map *map = *sorted[i];
    if (strcmp(map->name, (*sorted[first])->name) != 0) {
      first = i;
    } else {
      free(map->name);
      map->name = alloc_format("%s (%zu)", (*sorted[first])->name, i - first + 1);
    }
  }
  free((void *)sorted);
}

static bool check_size(const Setup *setup, Error *error) {
  const MapList *maps = &setup->plan.maps;
  double trials = 0;
  for (size_t i = 0; i < maps->count; i++) {
    uint64_t pairings = pairing_count(setup->bots.count, maps->maps[i]);
    if (!pairings)
      return FAIL(error, "%s has two seats, and so needs two entries", maps->operands[i]);
    trials += (double)pairings * (double)setup->settings->play.seeds;
  }
  return trials <= TOURNAMENT_TRIAL_LIMIT ||
         FAIL(error, "that makes %.0f trials, more than the limit of %d", trials,
              TOURNAMENT_TRIAL_LIMIT);
}

static void list_secrets(Setup *setup) {
  TournamentPlan *plan = &setup->plan;
  Secrets *secrets = &plan->field.secrets;
  for (size_t i = 0; i < plan->maps.count; i++) {
    const MapFiles *files = &plan->maps.maps[i]->files;
    if (!access(plan->maps.operands[i], F_OK))
      strings_take(&secrets->files, path_resolve(plan->maps.operands[i]));
    for (size_t k = 0; files->folder && k < files->count; k++) {
      char *path = alloc_format("%s/%s", files->folder, files->attachments[k].path);
      strings_take(&secrets->files, path_resolve(path));
      free(path);
    }
  }
  char *store = path_resolve(setup->settings->store);
  static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    strings_take(&secrets->files, alloc_format("%s%s", store, endings[i]));
  plan->install_folder = strings_take(&secrets->claims, alloc_format("%s.entries", store));
  free(store);
  if (plan->outputs.record)
    strings_take(&secrets->claims, path_resolve(plan->outputs.record));
}

static bool examine_entries(Setup *setup, Error *error) {
  const Settings *settings = setup->settings;
  EntryList *field = &setup->plan.field;
  bool has_strangers = false;
  for (size_t i = 0; i < setup->bots.count; i++)
    has_strangers |= !setup->bots.bots[i].built_in;
  field->confined = !settings->no_confine;
  list_secrets(setup);
  return (!has_strangers || (sandbox_init(&field->sandbox, &settings->shared,
                                          settings->bots.runner.limits.output_mb, error) &&
                             (!field->confined || sandbox_check(&field->sandbox, error)))) &&
         entry_list_examine(field, &setup->bots, error);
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
  fill_in_defaults(settings);
  if (!settings->store)
    return USAGE(error, "give --store FILE, for the results");
  *plan =
      (TournamentPlan){.play = &settings->play,
                       .runner = &settings->bots.runner,
                       .outputs = settings->outputs,
                       .install_s = settings->install_s ? settings->install_s : DEFAULT_INSTALL_S,
                       .prune = settings->prune,
                       .retry_faults = settings->retry_faults,
                       .field = plan->field};
  if (!read_format(settings, plan, error) || !read_bots(setup, error))
    return EXIT_USAGE;
  if (!map_list_open(&plan->maps, has_file ? &setup->file.maps : operands, error))
    return EXIT_FAILED;
  tell_names_apart(&plan->maps);
  if (!play_options_settle(&settings->play, plan->maps.maps, plan->maps.count, error) ||
      !bot_options_settle(&settings->bots, &settings->play, error) || !check_size(setup, error))
    return EXIT_USAGE;
  return examine_entries(setup, error) ? EXIT_DONE : EXIT_FAILED;
}

static bool print_standings(const Setup *setup, Store *store, Error *error) {
  Standings standings;
  Text out = {0};
  bool ok = standings_read(&standings, store, BY_SCORE, error);
  if (ok && (standings.count > setup->bots.count || standings.map_count > setup->plan.maps.count ||
             standings.missing))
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

static bool play(Setup *setup, Error *error) {
  char *folder = file_folder(setup->settings->store);
  Store *store = file_make_folder(folder, error)
                     ? store_open(setup->settings->store, STORE_WRITE, error)
                     : NULL;
  bool ok = store && tournament_play(&setup->plan, store, error) &&
            (setup->plan.shards > 1 || print_standings(setup, store, error));
  store_close(store);
  free(folder);
  return ok;
}

static int run(void *settings, const StringList *operands, Error *error) {
  Setup setup = {.settings = settings};
  int status = prepare(&setup, operands, error);
  if (status == EXIT_DONE && !play(&setup, error))
    status = EXIT_FAILED;
  entry_list_free(&setup.plan.field);
  map_list_free(&setup.plan.maps);
  bot_list_free(&setup.bots);
  contest_file_free(&setup.file);
  strings_free(&setup.paths);
  return status;
}

const Command tournament_command = {
    .name = "tournament",
    .operands = "(--store FILE --bot ENTRY... MAP... | CONTEST.json)",
    .summary = "Play a league or heats among confined entries, and store the results.",
    .details = "An ENTRY is a built-in strategy, a command, a folder with bin/run, or a tar "
               "archive of one,\n"
               "such as a 2008 icfp08.tgz. A contest file holds \"bots\", \"maps\" and any of "
               "these options.\n"
               "The same command again plays only what the store lacks.\n" MAP_OPERAND_HELP,
    .examples =
        "syrtis tournament --store league.db --lockstep --seeds 5 --entries submissions rover\n"
        "syrtis tournament --store cup.db --format heats --bot champion --bot a=a/icfp08.tgz maps\n"
        "syrtis tournament contest.json --shard 2/8 --store shard-2.db",
    .groups = {{options, 0},
               {bot_options, offsetof(Settings, bots)},
               {replay_options, offsetof(Settings, bots)},
               {play_options, offsetof(Settings, play)},
               {output_options, offsetof(Settings, outputs)}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.play = {.latency_ms = UNSET},
                                  .bots = {.runner = {.max_delay_ms = UNSET,
                                                      .limits = {UNSET, UNSET, UNSET, UNSET}}}},
    .run = run,
};
