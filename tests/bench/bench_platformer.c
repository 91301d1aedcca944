/* The platformer's bots against their targets. Arguments: how many generated levels to play; on
 * how many of those to run the exhaustive search as well; and after how many million steps that
 * gives up. A tenth as many levels again have odd constants. Or, to play some levels alone: maps,
 * or the names that a report gives to generated and odd levels. Or "coins", for the largest levels
 * on which all coins must be collected. */
#include "common/models/platformer/belief.h"
#include "tests/platformer/exhaustive.h"
#include "tests/platformer/odd_levels.h"

#include <ctype.h>
#include <stdio.h>

#define MILLION INT64_C(1000000)

enum { QUICK_LEVELS = 15, QUICK_EFFORT = 30, FULL_EFFORT = 400, REPLY_SAMPLE = 10 };
enum { SLOWEST_NAMED = 5, ODD_SHARE = 10, SCATTERED_PROOF_WORK = 300000 };

static const char *const styles[] = {"run", "tower", "maze", "platforms", "chase"};

typedef struct Time {
  double ms;
  const char *level;
} Time;

typedef struct Times {
  Time *items;
  size_t count, capacity;
} Times;

typedef struct Comparison {
  int levels, equal, too_large;
  double worst_percent;
} Comparison;

typedef struct Bench {
  int64_t exhaustive_steps;
  Times first_plan, whole_trial, longest_reply;
  Comparison still, moving;
  int real_time_runs, real_time_wins;
  int later_frames, surprises;
} Bench;

typedef struct Group {
  const char *name;
  int levels, champion_wins, grid_wins;
  double champion_frames, grid_frames; /* of the last run, on levels that both win */
} Group;

/* Notes when a bot has first sent a plan that wins in the true world, and in how many frames after
 * the first run the body is not where the bot's physics put it. */
typedef struct Watch {
  const PlatformerMap *map;
  Route schedule, plan;
  double cpu_ms, first_plan_ms;
  Belief belief;
  int runs_over, later_frames, surprises;
} Watch;

static void add_reply_time(void *context, int seat, double cpu_s) {
  (void)seat;
  ((Watch *)context)->cpu_ms += 1000 * cpu_s;
}

static void watch_message(Watch *watch, char kind, Span rest) {
  Error error;
  if ((kind == 'I' && !platformer_believe_level(&watch->belief, rest, &error)) ||
      (kind == 'T' && !platformer_believe_sighting(&watch->belief, rest, &error)))
    give_up("%s", error.message);
  if (kind == 'T' && watch->runs_over && watch->belief.now.frame) {
    watch->later_frames++;
    watch->surprises += watch->belief.surprised;
  }
  if (kind == 'E') {
    watch->runs_over++;
    watch->belief.running = false;
  }
}

static void watch_plan(Watch *watch, Span rest) {
  Error error;
  int run;
  if (watch->first_plan_ms > 0 || !platformer_read_plan(rest, &run, &watch->plan, &error) ||
      run > 1)
    return;
  platformer_route_splice(&watch->schedule, &watch->plan);
  if (platformer_route_wins(&watch->map->level, first_attempt(watch->map), &watch->schedule))
    watch->first_plan_ms = watch->cpu_ms;
}

static void watch_event(void *watch, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  if (event->kind != TRIAL_SENT && event->kind != TRIAL_RECEIVED)
    return;
  Span rest = {event->text.data + 1, event->text.length - 2};
  if (event->kind == TRIAL_SENT)
    watch_message(watch, event->text.data[0], rest);
  else if (event->text.data[0] == 'P')
    watch_plan(watch, rest);
}

static void add_time(Times *times, const Map *map, double ms) {
  RESERVE(times->items, times->capacity, times->count + 1);
  times->items[times->count++] = (Time){ms, formatted("%s", map->name)};
}

static void compare(Bench *bench, const Map *map, int frames) {
  Comparison *comparison = level_of(map)->part_count ? &bench->moving : &bench->still;
  int fewest = exhaustive_frames(map->data, frames, bench->exhaustive_steps);
  if (fewest == EXHAUSTIVE_NONE)
    give_up("%s: the exhaustive search missed the champion's route", map->name);
  if (fewest == EXHAUSTIVE_GAVE_UP) {
    comparison->too_large++;
    return;
  }
  comparison->levels++;
  comparison->equal += fewest == frames;
  comparison->worst_percent =
      greater(comparison->worst_percent, 100.0 * (frames - fewest) / fewest);
  if (fewest != frames)
    printf("  %s: %d frames, against %d\n", map->name, frames, fewest);
}

static void play_in_real_time(Bench *bench, const Map *map) {
  Stalling stalling = {.strategy = "champion"};
  Trial *trial = play_stalling(map, &stalling);
  bench->real_time_runs += map->facts.runs;
  bench->real_time_wins += runs_won(trial);
  trial_free(trial);
  add_time(&bench->longest_reply, map, 1000 * stalling.longest_reply_s);
}

static void play(Bench *bench, Group *group, const Map *map, bool compared) {
  Watch watch = {.map = map->data};
  Bout bout = {.setup = {.map = map, .lockstep = true, .labels = {"champion"}},
               .observer = watch_event,
               .on_reply = add_reply_time,
               .context = &watch};
  Trial *champion = play_bout(&bout);
  Trial *grid = play_strategy(map, "grid", NULL, 1);
  int runs = map->facts.runs;
  bool champion_wins = runs_won(champion) == runs, grid_wins = runs_won(grid) == runs;
  group->champion_wins += champion_wins;
  group->grid_wins += grid_wins;
  if (champion_wins && grid_wins) {
    group->champion_frames += run_frames(champion, runs - 1);
    group->grid_frames += run_frames(grid, runs - 1);
  }
  add_time(&bench->first_plan, map, watch.first_plan_ms > 0 ? watch.first_plan_ms : INFINITY);
  add_time(&bench->whole_trial, map, watch.cpu_ms);
  bench->later_frames += watch.later_frames;
  bench->surprises += watch.surprises;
  if (!champion_wins)
    printf("  %s: the champion lost a run\n", map->name);
  else if (compared && level_of(map)->goal == GOAL_EXIT)
    compare(bench, map, most_of(run_frames(champion, 1), run_frames(champion, runs - 1)));
  if (group->levels++ % REPLY_SAMPLE == 0)
    play_in_real_time(bench, map);
  play_free(champion);
  play_free(grid);
  play_free(map);
  free(watch.schedule.keys);
  free(watch.plan.keys);
  platformer_level_free(&watch.belief.level);
}

static void report_group(const Group *group) {
  printf("%-28s champion wins %d of %d (target: all), grid %d", group->name, group->champion_wins,
         group->levels, group->grid_wins);
  if (group->champion_frames > 0)
    printf(", in %.2f times the time", group->grid_frames / group->champion_frames);
  printf("\n");
  fflush(stdout);
}

static void play_folder(Bench *bench, const char *format, const char *settings, bool compared) {
  Group group = {.name = formatted("%s %s", format, settings)};
  for (const char *const *path = paths_matching(formatted(SHARED_LEVELS "%s/*.txt", format)); *path;
       path++)
    play(bench, &group, import_file(format, *path, settings), compared);
  report_group(&group);
}

static void play_shared_levels(Bench *bench, bool full) {
  play_folder(bench, "smb", "", true);
  play_folder(bench, "smb", "enemy_speed=0", true);
  play_folder(bench, "kid-icarus", "", false); /* too large for the exhaustive search */
  play_folder(bench, "kid-icarus", "moving=false", true);
  if (full)
    play_folder(bench, "lode-runner", "", false);
  Group group = {.name = "Shinyama's level"};
  for (int trip = 0; trip < SHINYAMA_TRIPS; trip++)
    play(bench, &group, shinyama_map(trip), true);
  report_group(&group);
}

static void play_generated_levels(Bench *bench, int count, int compared) {
  int style_count = COUNT_OF(styles);
  for (int style = 0; style < style_count; style++) {
    Group group = {.name = formatted("generated %s", styles[style])};
    for (int i = style; i < count; i += style_count)
      play(bench, &group, play_map(formatted("platformer:%s:%d", styles[style], 10000 + i)),
           i < compared);
    report_group(&group);
  }
}

static void play_odd_levels(Bench *bench, int count, int compared) {
  Group generated = {.name = "generated"}, scattered = {.name = "scattered tiles"};
  for (int seed = 1000; generated.levels < (count + 1) / 2; seed++) {
    const Map *map = odd_map(styles[seed % COUNT_OF(styles)], seed);
    if (map)
      play(bench, &generated, map, generated.levels < compared / 2);
  }
  report_group(&generated);
  for (int seed = 1000; scattered.levels < (count + 1) / 2; seed++) {
    const Map *map = scattered_map(seed);
    if (platformer_prove(map->data, SCATTERED_PROOF_WORK))
      play(bench, &scattered, map, scattered.levels < compared / 2);
    else
      play_free(map);
  }
  report_group(&scattered);
}

static int compare_times(const void *a, const void *b) {
  const Time *first = a, *second = b;
  return (first->ms > second->ms) - (first->ms < second->ms);
}

static void report_times(const char *what, Times *times, const char *target) {
  if (!times->count)
    return;
  qsort(times->items, times->count, sizeof *times->items, compare_times);
  printf("%-28s median %.1f ms, 99 %% within %.1f ms, worst %.1f ms (target: %s)\n", what,
         times->items[times->count / 2].ms, times->items[times->count * 99 / 100].ms,
         times->items[times->count - 1].ms, target);
  printf("  slowest:");
  for (size_t i = 1; i <= times->count && i <= SLOWEST_NAMED; i++)
    printf(" %s (%.0f)", times->items[times->count - i].level, times->items[times->count - i].ms);
  printf("\n");
  free(times->items);
}

static void report_comparison(const char *what, const Comparison *comparison, const char *target) {
  printf("%-28s equals exhaustive search on %d of %d, worst %.2f %% over (target: %s); %d more "
         "were too large for it\n",
         what, comparison->equal, comparison->levels, comparison->worst_percent, target,
         comparison->too_large);
}

static void report(Bench *bench) {
  report_comparison("Still levels", &bench->still, "all");
  report_comparison("With moving parts", &bench->moving, "2 %");
  report_times("CPU up to a winning plan", &bench->first_plan, "median 10 ms");
  report_times("CPU for the whole trial", &bench->whole_trial, "final plan in 1000 ms");
  report_times("Longest reply in real time", &bench->longest_reply, "40 ms, a frame");
  printf("%-28s %d of %d (target: all)\n", "Runs won in real time", bench->real_time_wins,
         bench->real_time_runs);
  printf("%-28s %d of %d after the first run (target: none)\n", "Frames not as predicted",
         bench->surprises, bench->later_frames);
  fflush(stdout);
}

/* Coins are thrown down at random, so one may hang out of any jump's reach. */
static uint64_t winnable_seed(Spot size, int coins, uint64_t seed) {
  while (!coins_are_reachable(hunt_map(size, coins, "", seed)->data))
    seed++;
  return seed;
}

/* Each is at the limit of coins times tiles. */
static void play_largest_hunts(void) {
  static const struct {
    Spot size;
    int coins;
  } hunts[] = {
      {{80, 25}, 500}, {{100, 50}, 200}, {{200, 100}, 50}, {{256, 256}, 15}, {{1500, 43}, 15}};
  static const char *const settings[] = {
      "",
      ("'speed':61,'sprint_speed':105,'acceleration':13,"
       "'double_jump':true,'variable_jump':true,'jump':250,"),
      "'enemies':[{'from':[9,1],'to':[30,1]}],'platforms':[{'from':[40,4],'to':[40,16]}],"};
  printf("The largest coin levels in real time (target: no reply over 40 ms)\n");
  for (size_t i = 0; i < COUNT_OF(hunts) * COUNT_OF(settings); i++) {
    Spot size = hunts[i / COUNT_OF(settings)].size;
    int coins = hunts[i / COUNT_OF(settings)].coins;
    const Map *map =
        hunt_map(size, coins, settings[i % COUNT_OF(settings)], winnable_seed(size, coins, i));
    Stalling stalling = {.strategy = "champion"};
    Trial *trial = play_stalling(map, &stalling);
    printf("  %4d by %3d, %3d coins, %-13s %d of 3 won, in %5d, %5d and %5d frames; longest reply "
           "%.0f ms\n",
           size.x, size.y, coins,
           (const char *[]){"plain:", "agile:", "moving parts:"}[i % COUNT_OF(settings)],
           runs_won(trial), run_frames(trial, 0), run_frames(trial, 1), run_frames(trial, 2),
           1000 * stalling.longest_reply_s);
    fflush(stdout);
    trial_free(trial);
    play_free(map);
  }
}

static const Map *named_level(const char *name) {
  const char *dash = strrchr(name, '-');
  int seed = dash ? (int)strtol(dash + 1, NULL, 10) : 0;
  if (!strcmp(name, formatted("scattered-%d", seed)))
    return scattered_map(seed);
  const char *style = styles[seed % COUNT_OF(styles)];
  if (!strcmp(name, formatted("platformer-%s-%d", style, seed)))
    return play_map(formatted("platformer:%s:%d", style, seed));
  const Map *map =
      strcmp(name, formatted("odd-%s-%d", style, seed)) ? play_map(name) : odd_map(style, seed);
  if (!map)
    give_up("%s: the generator has no such level", name);
  return map;
}

static void play_named_levels(char **names) {
  Bench bench = {.exhaustive_steps = QUICK_EFFORT * MILLION};
  Group group = {.name = "named levels"};
  for (; *names; names++)
    play(&bench, &group, named_level(*names), true);
  report_group(&group);
  report(&bench);
}

static int argument_or(int argc, char **argv, int index, int fallback) {
  return index < argc ? (int)strtol(argv[index], NULL, 10) : fallback;
}

int main(int argc, char **argv) {
  bool full = argc > 1;
  if (full && !strcmp(argv[1], "coins")) {
    play_largest_hunts();
    return 0;
  }
  if (full && !isdigit((unsigned char)*argv[1])) {
    play_named_levels(argv + 1);
    return 0;
  }
  int count = argument_or(argc, argv, 1, QUICK_LEVELS);
  int compared = argument_or(argc, argv, 2, count);
  int effort = argument_or(argc, argv, 3, full ? FULL_EFFORT : QUICK_EFFORT);
  Bench bench = {.exhaustive_steps = effort * MILLION}, odd = bench;
  printf("Platformer: levels on which every run is won, in lockstep\n");
  if (shared_is_present("the imported levels"))
    play_shared_levels(&bench, full);
  play_generated_levels(&bench, count, compared);
  report(&bench);
  printf("Platformer, with odd constants\n");
  play_odd_levels(&odd, count / ODD_SHARE, compared);
  report(&odd);
  return 0;
}
