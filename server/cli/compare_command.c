#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/cli/play_options.h"
#include "server/cli/progress.h"
#include "server/contest/comparison.h"
#include "server/maps/map_source.h"
#include "server/support/file.h"

#include <inttypes.h>

enum { USUAL_BUDGET = 200, LEAST_PAIRS_FOR_TIE = 30, MOST_PAIRS_FOR_TIE = 100 };
/* After this many pairs, two bots that have done nothing but fail are not worth waiting for. */
enum { PAIRS_FOR_GIVING_UP = 3 };

typedef struct Settings {
  PlayOptions play;
  BotOptions bots;
  double margin_percent;
  int64_t worst;
  bool all, json;
} Settings;

static const Option options[] = {
    {"all", 0, OPTION_FLAG, offsetof(Settings, all), NULL,
     "play every map and seed, even once the answer is clear", 0, 0},
    {"margin", 0, OPTION_NUMBER, offsetof(Settings, margin_percent), "PERCENT",
     "a difference that is too small to matter (default: 0.1)", 0, 100},
    {"worst", 0, OPTION_INTEGER, offsetof(Settings, worst), "N",
     "show the N worst regressions (default: 5)", 0, 1000},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL, "print the result as one line of JSON",
     0, 0},
    {0},
};

/* Both bots on one map and seed. */
typedef struct Pair {
  size_t map;
  uint64_t seed;
  int trials_left;
  bool delayed;
  Side sides[SIDES];
} Pair;

typedef struct Contest {
  Settings *settings;
  MapList maps;  /* each is opened when it is needed */
  size_t *order; /* of the maps */
  BotList bots;
  uint64_t next_trial;
  Pair *waiting; /* from the first pair that the test has not had */
  size_t count, capacity;
  Comparison comparison;
  Progress progress;
  bool decided, failed;
  Error failure;
} Contest;

static bool open_map(Contest *contest, size_t index, Error *error) {
  Map **map = &contest->maps.maps[index];
  return *map || (*map = map_open(contest->maps.operands[index], error));
}

/* Every map is played before any is played again. */
static bool next_job(void *context, Job *job) {
  Contest *contest = context;
  uint64_t pair = contest->next_trial / SIDES;
  if (pair == (uint64_t)contest->comparison.test.budget || contest->failed)
    return false;
  size_t map = contest->order[pair % contest->maps.count];
  if ((contest->failed = !open_map(contest, map, &contest->failure)))
    return false;
  job->setup = play_options_setup(&contest->settings->play, contest->maps.maps[map],
                                  pair / contest->maps.count);
  job->number = contest->next_trial++;
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
    job->bots[seat] = &contest->bots.bots[(job->number + (uint64_t)seat) % SIDES];
  if (job->number % SIDES == BASELINE) {
    RESERVE(contest->waiting, contest->capacity, contest->count + 1);
    contest->waiting[contest->count++] =
        (Pair){.map = map, .seed = job->setup.seed, .trials_left = SIDES};
  }
  return true;
}

static void add_option(Text *out, const char *name, const char *value) {
  if (!value)
    return;
  text_format(out, " %s ", name);
  text_add_shell_word(out, value);
}

static void add_changed_number(Text *out, const char *name, double value, double usual) {
  if (value != usual)
    text_format(out, " %s %.15g", name, value);
}

static char *command_for(const Contest *contest, const Pair *pair) {
  static const BotOptions usual = DEFAULT_BOT_OPTIONS;
  const PlayOptions *play = &contest->settings->play;
  const RunnerOptions *runner = &contest->settings->bots.runner;
  Text out = {0};
  text_format(&out, "syrtis match -v%s --seed %" PRIu64, play->lockstep ? " --lockstep" : "",
              pair->seed);
  add_changed_number(&out, "--speed", play->pace.speed, 1);
  add_changed_number(&out, "--latency", (double)play->latency_ms, 0);
  add_changed_number(&out, "--think-time", play->pace.think_s, 0);
  add_changed_number(&out, "--start-time", runner->start_s, usual.runner.start_s);
  add_changed_number(&out, "--cpu-limit", runner->limits.cpu_s, usual.runner.limits.cpu_s);
  add_changed_number(&out, "--memory-limit", (double)runner->limits.memory_mb,
                     (double)usual.runner.limits.memory_mb);
  add_changed_number(&out, "--process-limit", (double)runner->limits.processes,
                     (double)usual.runner.limits.processes);
  add_changed_number(&out, "--output-limit", (double)runner->limits.output_mb,
                     (double)usual.runner.limits.output_mb);
  add_option(&out, "--rules", play->rules);
  add_option(&out, "--stdio", runner->stdio);
  for (int side = 0; side < SIDES; side++)
    add_option(&out, "--bot", contest->settings->bots.specs.items[side]);
  text_add_char(&out, ' ');
  text_add_shell_word(&out, contest->maps.operands[pair->map]);
  return out.data;
}

/* Two bots that cannot play get the same scores, which must not pass for "equal". */
static bool neither_plays(const Contest *contest) {
  const Comparison *comparison = &contest->comparison;
  return comparison->test.pairs && comparison_never_played(comparison, BASELINE) &&
         comparison_never_played(comparison, CANDIDATE);
}

/* In their fixed order, or the pairs that end soonest would decide. */
static void take_finished_pairs(Contest *contest) {
  Comparison *comparison = &contest->comparison;
  while (contest->count && !contest->waiting->trials_left && !contest->decided) {
    const Pair *pair = contest->waiting;
    Map **map = &contest->maps.maps[pair->map];
    comparison->delayed += pair->delayed;
    comparison_add(comparison, pair->sides,
                   (Regression){.map = alloc_string((*map)->name),
                                .seed = pair->seed,
                                .command = command_for(contest, pair)});
    if (comparison->test.pairs + (int64_t)contest->maps.count > comparison->test.budget) {
      map_free(*map);
      *map = NULL;
    }
    memmove(contest->waiting, contest->waiting + 1, --contest->count * sizeof(Pair));
    contest->decided = !contest->settings->all &&
                       (sequential_finding(&comparison->test).verdict != VERDICT_UNCLEAR ||
                        (comparison->test.pairs >= PAIRS_FOR_GIVING_UP && neither_plays(contest)));
  }
}

static bool on_result(void *context, const JobResult *result, Error *error) {
  (void)error;
  Contest *contest = context;
  const Job *job = result->job;
  Pair *pair = &contest->waiting[job->number / SIDES - (uint64_t)contest->comparison.test.pairs];
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++) {
    const SeatResult *own = &result->seats[seat];
    Side *side = &pair->sides[job->bots[seat] - contest->bots.bots];
    side->score += own->score;
    side->cpu_s += own->cpu_s;
    side->trials++;
    side->faults += own->fault != NULL;
    for (int run = 0; run < job->setup.map->facts.runs; run++, side->runs++)
      side->successes += own->runs[run].success;
  }
  pair->trials_left--;
  pair->delayed |= result->delayed;
  progress_report(&contest->progress, result);
  take_finished_pairs(contest);
  return !contest->decided;
}

/* Files, and the first of each game's generated maps, are checked before anything is played. */
static bool check_maps(Contest *contest, Error *error) {
  const MapList *maps = &contest->maps;
  Map **opened = NEW(Map *, maps->count);
  size_t count = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < maps->count; i++) {
    size_t game_length = strcspn(maps->operands[i], ":/");
    if (i && maps->operands[i][game_length] == ':' &&
        !strncmp(maps->operands[i], maps->operands[i - 1], game_length + 1))
      continue;
    ok = open_map(contest, i, error);
    opened[count++] = maps->maps[i];
  }
  contest->failed = !ok;
  ok = ok && play_options_settle(&contest->settings->play, opened, count, error);
  free((void *)opened);
  return ok;
}

static void plan(Contest *contest) {
  const Settings *settings = contest->settings;
  int64_t maps = (int64_t)contest->maps.count;
  /* Shuffled, so that an early stop has not seen only the maps whose names come first. */
  contest->order = NEW(size_t, contest->maps.count);
  for (size_t i = 0; i < contest->maps.count; i++)
    contest->order[i] = i;
  Random random = random_seeded(contest->maps.count, 0);
  random_shuffle(&random, contest->order, contest->maps.count, sizeof(size_t));
  contest->comparison = (Comparison){
      .labels = {contest->bots.bots[BASELINE].label, contest->bots.bots[CANDIDATE].label},
      .test = {.budget = maps * settings->play.seeds,
               .pairs_for_tie = maps < LEAST_PAIRS_FOR_TIE  ? LEAST_PAIRS_FOR_TIE
                                : maps < MOST_PAIRS_FOR_TIE ? maps
                                                            : MOST_PAIRS_FOR_TIE,
               .margin = settings->margin_percent / 100},
      .worst_limit = (size_t)settings->worst};
  contest->progress.total = SIDES * (uint64_t)contest->comparison.test.budget;
}

/* A tournament takes a folder as an entry, so people try one here. */
static bool check_no_folders(const BotList *bots, Error *error) {
  for (const Bot *bot = bots->bots; bot < bots->bots + bots->count; bot++)
    if (!bot->built_in && file_is_folder(bot->command))
      return FAIL(error, "%s is a folder; name the program in it, such as %s/run", bot->command,
                  bot->command);
  return true;
}

static int prepare(Contest *contest, const StringList *operands, Error *error) {
  Settings *settings = contest->settings;
  if (settings->bots.specs.count != SIDES || !operands->count)
    return USAGE(error, "give --bot twice, the baseline first, and at least one map");
  if (!map_list_expand(&contest->maps, operands, error))
    return EXIT_FAILED;
  settings->bots.runner.replays = true;
  settings->play.lockstep |= !settings->play.pace.speed;
  if (!settings->play.seeds)
    settings->play.seeds = (USUAL_BUDGET - 1) / (int64_t)contest->maps.count + 1;
  if (!check_maps(contest, error))
    return contest->failed ? EXIT_FAILED : EXIT_USAGE;
  if (!bot_options_settle(&settings->bots, &settings->play, error) ||
      !bot_list_parse(&contest->bots, &settings->bots.specs, error) ||
      !check_no_folders(&contest->bots, error))
    return EXIT_USAGE;
  plan(contest);
  return EXIT_DONE;
}

/* What was found before an interruption is shown too. */
static bool play(Contest *contest, Error *error) {
  static const RunnerHooks hooks = {.next = next_job, .on_result = on_result};
  EventLoop *loop = event_loop_create();
  bool ok = runner_run(loop, &contest->settings->bots.runner, &hooks, contest, error);
  event_loop_free(loop);
  progress_clear(&contest->progress);
  if (contest->failed)
    *error = contest->failure;
  ok = contest->decided || (ok && !contest->failed);
  if (ok && neither_plays(contest))
    return FAIL(error, "there is nothing to compare: each bot ended each trial in a fault");
  Text out = {0};
  if (contest->comparison.test.pairs)
    (contest->settings->json ? comparison_add_json : comparison_add_text)(&out,
                                                                          &contest->comparison);
  ok = file_print(text_span(&out), error) && ok;
  text_free(&out);
  return ok;
}

static int run(void *settings, const StringList *operands, Error *error) {
  Contest contest = {.settings = settings};
  int status = prepare(&contest, operands, error);
  if (status == EXIT_DONE && !play(&contest, error))
    status = EXIT_FAILED;
  comparison_free(&contest.comparison);
  free(contest.waiting);
  free(contest.order);
  bot_list_free(&contest.bots);
  map_list_free(&contest.maps);
  return status;
}

const Command compare_command = {
    .name = "compare",
    .operands = "--bot BASELINE --bot CANDIDATE MAP...",
    .summary = "Tell whether one bot is better than another, and stop once that is clear.",
    .details =
        "Both bots play the same maps and seeds, in lockstep unless --speed is given. Without "
        "--seeds,\nthere are enough for 200 pairs.\n" MAP_OPERAND_HELP,
    .examples = "syrtis compare --bot old=./bot-old --bot new=./bot rover:all:1-50\n"
                "syrtis compare --bot champion --bot 'python3 bot.py' --speed 4 --seeds 10 rover",
    .groups = {{bot_options, offsetof(Settings, bots)},
               {options, 0},
               {play_options, offsetof(Settings, play)},
               {replay_options, offsetof(Settings, bots)}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.bots = DEFAULT_BOT_OPTIONS, .margin_percent = 0.1, .worst = 5},
    .run = run,
};
