/* The rover champion's scores and CPU time, in lockstep inside the process. With an argument, the
 * fixed maps get five seeds and each style gets that many maps ("full" is 100). */
#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/games/rover/generate.h"
#include "server/games/rover/path.h"
#include "tests/bench/sorting.h"
#include "tests/support/play.h"

#include <stdio.h>

enum { FULL_SEEDS = 5, FULL_MAPS = 100, QUICK_MAPS = 1, LATENCY_MS = 50 };
/* Far from the maps that the champion was tuned on. */
enum { FIRST_MAP_SEED = 1001 };

/* A map, and the best score on it of any 2008 entry that still runs, on the organisers' simulator.
 */
typedef struct Record {
  const char *map;
  double score;
} Record;

static const Record official[] = {{"tr01", 22550},
                                  {"tr02", 31800},
                                  {"tr03", 29110},
                                  {"tr04", 32130},
                                  {"tr05", 44750},
                                  {"tr06", 55550},
                                  {"tr07", 69840},
                                  {"simple-small", 21270},
                                  {"small-scatter", 55050},
                                  {"spiral", 52580},
                                  {0}};

static const Record community[] = {{"box", 31720},
                                   {"wall2", 90300},
                                   {"spiral3", 50360},
                                   {"small-08", 77580},
                                   {"small-scatter-slowrot", 55500},
                                   {"map_500_c10_b10_r4_e50", 52380},
                                   {0}};

typedef struct Tally {
  double score, path;
  int runs, home;
  double cpu_s;
  int replies;
  double worst_percentile_s; /* the highest 99th percentile of any map's replies */
} Tally;

typedef struct Replies {
  double *cpu_s;
  size_t count, capacity;
} Replies;

typedef struct Conditions {
  const char *rules;
  int seeds, latency_ms;
} Conditions;

static void note_reply(void *context, int seat, double cpu_s) {
  Replies *replies = context;
  (void)seat;
  RESERVE(replies->cpu_s, replies->capacity, replies->count + 1);
  replies->cpu_s[replies->count++] = cpu_s;
}

static void tally_replies(Tally *tally, Replies *replies) {
  if (!replies->count)
    give_up("the champion never replied");
  sort_timings(replies->cpu_s, replies->count);
  for (size_t i = 0; i < replies->count; i++)
    tally->cpu_s += replies->cpu_s[i];
  tally->replies += (int)replies->count;
  tally->worst_percentile_s =
      greater(tally->worst_percentile_s, replies->cpu_s[replies->count * 99 / 100]);
  free(replies->cpu_s);
}

/* Gives the mean score. */
static double play(Tally *tally, const char *operand, Conditions conditions) {
  const Map *map = play_map(operand);
  Replies replies = {0};
  Error error;
  double score = 0;
  for (int seed = 1; seed <= conditions.seeds; seed++) {
    Trial *trial = play_bout(
        &(Bout){.setup = {map, game_rules(map->game, conditions.rules, &error), (uint64_t)seed,
                          .latency_ms = conditions.latency_ms, .labels = {"champion"}},
                .on_reply = note_reply,
                .context = &replies});
    const SeatResult *result = trial_result(trial, 0);
    score += result->score / conditions.seeds;
    for (int i = 0; i < map->facts.runs; i++, tally->runs++)
      tally->home += result->runs[i].success;
    play_free(trial);
  }
  tally_replies(tally, &replies);
  tally->score += score;
  tally->path += rover_path_score(map->data);
  play_free(map);
  return score;
}

static double home_percent(const Tally *tally) {
  return 100.0 * tally->home / tally->runs;
}

static void print_cpu(const Tally *tally) {
  printf("%.2f ms a reply, 99 %% within %.1f ms on the worst map\n",
         1e3 * tally->cpu_s / tally->replies, 1e3 * tally->worst_percentile_s);
}

static Tally play_records(const char *folder, const Record *records, Conditions conditions) {
  Tally tally = {0};
  for (; records->map; records++) {
    double score =
        play(&tally, formatted(SHARED "rover/maps/%s/%s.wrld", folder, records->map), conditions);
    if (!conditions.latency_ms)
      printf("    %-24s %6.0f, best entry %6.0f: %+.2f %%\n", records->map, score, records->score,
             100 * (score / records->score - 1));
  }
  return tally;
}

static void play_fixed_maps(int seeds) {
  printf("  Official maps, 2008 rules, mean of %d seed(s); none may be over +0.3 %%\n", seeds);
  Tally prompt = play_records("official", official, (Conditions){"2008", seeds, 0});
  printf("    total %.0f (at most 413100; Path %.0f), %.1f %% home (at least 98)\n    ",
         prompt.score, prompt.path, home_percent(&prompt));
  print_cpu(&prompt);
  Tally slow = play_records("official", official, (Conditions){"2008", seeds, LATENCY_MS});
  printf("    with %d ms of latency: %.0f, %+.2f %% (at most +2), %.1f %% home\n", LATENCY_MS,
         slow.score, 100 * (slow.score / prompt.score - 1), home_percent(&slow));
  puts("  Community maps");
  Tally others = play_records("community", community, (Conditions){"2008", seeds, 0});
  printf("    total %.0f (at most 313500; Path %.0f), %.1f %% home\n    ", others.score,
         others.path, home_percent(&others));
  print_cpu(&others);
}

static void play_generated_maps(int count) {
  printf("  %d generated map(s) of each style: at least 95 %% home (85 in packs)\n", count);
  for (const MapStyle *style = rover_styles; style->name; style++) {
    for (int classic = 0; classic < 2; classic++) {
      Conditions conditions = {classic ? "2008" : "task", 1, 0};
      Tally tally = {0};
      for (int i = 0; i < count; i++)
        play(&tally, formatted("rover:%s:%d", style->name, FIRST_MAP_SEED + i), conditions);
      printf("    %-14s %s: %5.1f %% home, %.3f of Path, ", style->name, conditions.rules,
             home_percent(&tally), tally.score / tally.path);
      print_cpu(&tally);
    }
  }
}

int main(int argc, char **argv) {
  int64_t maps = argc > 1 ? FULL_MAPS : QUICK_MAPS;
  if (argc > 1 && strcmp(argv[1], "full") != 0 &&
      (!span_integer(&(Span){argv[1], strlen(argv[1])}, &maps) || maps < 0 || maps > INT16_MAX))
    give_up("give \"full\", or the number of maps of each style");
  setlinebuf(stdout);
  puts("Rover champion: at most 2 ms a reply on the official maps, and 99 % within 8 ms on all");
  if (shared_is_present("the champion on the 2008 maps"))
    play_fixed_maps(argc > 1 ? FULL_SEEDS : 1);
  if (maps)
    play_generated_maps((int)maps);
  return 0;
}
