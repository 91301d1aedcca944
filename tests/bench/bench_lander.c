/* The lander's bots against published figures. An argument gives the number of generated maps of
 * each style, and a second one their first seed. */
#include "common/base/alloc.h"
#include "server/games/lander/map.h"
#include "tests/lander/hard_cases.h"

#include <stdio.h>

typedef struct Thinking {
  double first_s, longest_later_s, total_s;
  int replies;
  int64_t latency_ms;
} Thinking;

static void note_reply(void *context, int seat, double cpu_s) {
  (void)seat;
  Thinking *thinking = context;
  if (thinking->replies++)
    thinking->longest_later_s = greater(thinking->longest_later_s, cpu_s);
  else
    thinking->first_s = greater(thinking->first_s, cpu_s);
  thinking->total_s += cpu_s;
}

static RunResult fly_champion(const Map *map, uint64_t seed, Thinking *thinking) {
  thinking->replies = 0;
  Bout bout = {.setup = {.map = map,
                         .seed = seed,
                         .lockstep = true,
                         .latency_ms = thinking->latency_ms,
                         .labels = {"champion"}},
               .on_reply = note_reply,
               .context = thinking};
  Trial *trial = play_bout(&bout);
  RunResult run = *only_run(trial);
  play_free(trial);
  return run;
}

static void report_thinking(const Thinking *thinking) {
  printf("  CPU: first turn at most %.0f ms (budget 1000), later turns at most %.1f ms (budget "
         "100)\n",
         1000 * thinking->first_s, 1000 * thinking->longest_later_s);
}

static void bench_codingame(void) {
  static const int PUBLISHED[] = {341, 372, 517, 545, 728};
  if (!shared_is_present("the CodinGame cases"))
    return;
  puts("CodinGame Mars Lander, litres left");
  const char *const *paths = paths_matching(CODINGAME "ep[23]-*.txt");
  Thinking thinking = {0};
  double total = 0;
  for (size_t i = 0; paths[i]; i++) {
    RunResult run = fly_champion(imported_map(contents_of(paths[i])), 1, &thinking);
    double left = run.success ? run_detail(&run, "fuel_left") : 0;
    printf("  %-38s %-8s %4.0f", strrchr(paths[i], '/') + 1, run.outcome, left);
    if (i < COUNT_OF(PUBLISHED)) {
      printf("  (best published %d)", PUBLISHED[i]);
      total += left;
    }
    puts("");
  }
  printf("  episode 2 in all: %.0f (target 2503; annealing 2496; best open code 2369)\n", total);
  report_thinking(&thinking);
}

static void bench_powered_descent(void) {
  static const double OPTIMUM_KG = 390.4;
  Thinking thinking = {0};
  RunResult run = fly_champion(play_map("maps/lander/powered-descent.json"), 1, &thinking);
  printf("Acikmese and Ploen's descent: %s on %.1f kg, %.2f %% over the optimum of %.1f (target "
         "1 %%)\n",
         run.outcome, run.score, 100 * (run.score / OPTIMUM_KG - 1), OPTIMUM_KG);
}

typedef enum Hardship { USUAL, STRONG_ENGINE, LATE_REPLIES } Hardship;

enum { LONG_LATENCY_MS = 2000 };

/* No command can act before a round trip is over. */
static bool is_lost_at_once(const Map *map, uint64_t seed) {
  const Map *fallen = after_falling(map, seed, 2 * LONG_LATENCY_MS);
  return !fallen || !fly_champion(fallen, seed, &(Thinking){0}).success;
}

static void bench_generated(Hardship hardship, long count, long first_seed) {
  static const char *const titles[] = {"physics hidden", "thrust of 300 to 500 times the weight",
                                       "physics hidden, --latency 2000"};
  printf("Generated maps, %s, seeds %ld to %ld\n", titles[hardship], first_seed,
         first_seed + count - 1);
  Thinking thinking = {.latency_ms = hardship == LATE_REPLIES ? LONG_LATENCY_MS : 0};
  long landed_in_all = 0, flights = 0, hopeless = 0;
  for (const MapStyle *style = lander_styles; style->name; style++) {
    long landed = 0;
    double score = thinking.total_s = 0;
    for (long seed = first_seed; seed < first_seed + count; seed++, flights++) {
      const Map *drawn = play_map(formatted("lander:%s:%ld", style->name, seed)), *map = drawn;
      if (hardship == STRONG_ENGINE)
        map = with_strong_engine(drawn, 300 + (double)(seed * 37 % 201), seed);
      RunResult run = fly_champion(map, seed, &thinking);
      bool lost = !run.success && hardship == LATE_REPLIES && is_lost_at_once(map, seed);
      if (!run.success && !lost)
        printf("  lander:%s:%ld with --seed %ld: %s\n", style->name, seed, seed, run.outcome);
      hopeless += lost;
      landed += run.success;
      score += run.success ? run.score : 0;
      if (map != drawn)
        play_free(map);
      play_free(drawn);
    }
    printf("  %-10s %ld of %ld landed, with a mean score of %.1f, on %.0f ms of CPU a flight\n",
           style->name, landed, count, score / (double)landed,
           1000 * thinking.total_s / (double)count);
    landed_in_all += landed;
  }
  printf("  in all: %ld of %ld (target 99 %%)\n", landed_in_all, flights);
  if (hopeless)
    printf("  %ld more fail even with the physics told and no latency after the first round trip\n",
           hopeless);
  report_thinking(&thinking);
}

static void bench_soonest(void) {
  puts("Soonest landing on flat ground, against the closed form (target for soonest: within 3 %)");
  for (const FlatCase *flat = FLAT_CASES; flat < FLAT_CASES + COUNT_OF(FLAT_CASES); flat++)
    printf("  a %4g  g %5g  h %4g  v (%3g, %3g)   soonest %+5.1f %%   champion %+5.1f %%\n",
           flat->push, flat->gravity, flat->height, flat->velocity.x, flat->velocity.y,
           100 * (share_of_closed_form(flat, "soonest") - 1),
           100 * (share_of_closed_form(flat, "champion") - 1));
}

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 20;
  if (count < 1)
    give_up("usage: %s [MAPS_OF_EACH_STYLE [FIRST_SEED]]", argv[0]);
  bench_codingame();
  bench_powered_descent();
  bench_soonest();
  for (Hardship hardship = USUAL; hardship <= LATE_REPLIES; hardship++)
    bench_generated(hardship, count, argc > 2 ? strtol(argv[2], NULL, 10) : 1);
  return 0;
}
