/* The rally's bots against their targets, on generated maps that nothing was tuned on. The first
 * argument is the sample, as a percentage of the full one. A second keeps only the rows whose
 * names contain it. */
#include "tests/bench/sorting.h"
#include "tests/rally_bots/batch.h"
#include "tests/rally_bots/cheap.h"
#include "tests/rally_bots/race.h"
#include "tests/rally_bots/single.h"

#include "server/games/rally/generate.h"

#include <stdio.h>

/* Tuning and training use seeds below this. */
enum { FIRST_SEED = 1000000 };
enum { QUICK_PERCENT = 4, LATENCY_MS = 50 };
static const double CHEAP_EFFORT = 0.25;

typedef struct Row {
  const char *name, *target;
  Entrant first, second;
  int maps; /* of each style, in the full sample */
  int64_t latency_ms;
} Row;

typedef struct Tally {
  int races, wins, draws, time_outs;
  double lead_m;
} Tally;

typedef struct Timings {
  double *seconds;
  size_t count, capacity;
} Timings;

static double share;
static const char *filter = "";

static const Map *unseen_map(const MapStyle *style, int index) {
  return play_map(formatted("rally:%s:%d", style->name, FIRST_SEED + index));
}

static int sample_of(int full) {
  return (int)ceil(full * share);
}

static void count(Tally *tally, Finish finish) {
  tally->races++;
  tally->wins += finish.verdict == RALLY_WIN;
  tally->draws += finish.verdict == RALLY_DRAW;
  tally->time_outs += finish.timed_out;
  tally->lead_m += finish.lead_m;
}

/* Each map is played from both seats. Between equal bots that would count each race twice, so
 * there the first entrant is seat 0. */
static void bench_row(const Row *row, int seats) {
  if (!strstr(row->name, filter))
    return;
  Tally all = {0};
  printf("%-34s %-7s", row->name, row->target);
  for (const MapStyle *style = rally_styles; style->name; style++) {
    Tally own = {0};
    for (int i = 0; i < sample_of(row->maps); i++) {
      Bout bout = {.setup = {.map = unseen_map(style, i),
                             .seed = FIRST_SEED + i,
                             .latency_ms = row->latency_ms}};
      for (int seat = 0; seat < seats; seat++) {
        Finish finish = race_between(bout, row->first, row->second, seat);
        count(&own, finish);
        count(&all, finish);
      }
      play_free(bout.setup.map);
    }
    printf(" %4d/%-4d", own.wins, own.races);
  }
  printf(" %5.1f %% of %-4d %6.0f %5d %9d\n", 100.0 * all.wins / all.races, all.races,
         all.lead_m / all.races, all.draws, all.time_outs);
}

static void bench_races(void) {
  const Entrant champion = {"champion", 1, NULL};
  const Entrant racer = {"racer", 1, NULL};
  const Entrant light = {"champion", 1.0 / 32, NULL};
  const Entrant sixteenth = {"champion", 1.0 / 16, NULL};
  const Entrant quarter = {"champion", 1.0 / 4, NULL};
  const Row rows[] = {
      {"racer v novice", "95 %", racer, {"novice", 1, NULL}, 50, 0},
      {"champion v racer", "95 %", champion, racer, 15, 0},
      {"champion v racer at effort 16", "80 %", champion, {"racer", 16, NULL}, 8, 0},
      {"champion v racer, latency 50 ms", "90 %", champion, racer, 10, LATENCY_MS},
      {"effort 1/4 v 1/16", "60 %", quarter, sixteenth, 25, 0},
      {"effort 1 v 1/4", "60 %", champion, quarter, 15, 0},
      {"effort 4 v 1", "60 %", {"champion", 4, NULL}, champion, 10, 0},
  };
  printf("%-34s %-7s", "Wins", "target");
  for (const MapStyle *style = rally_styles; style->name; style++)
    printf(" %9s", style->name);
  printf(" %15s %6s %5s %9s\n", "all", "lead m", "draws", "time-outs");
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    bench_row(&rows[i], RALLY_SEATS);
  for (size_t i = 0; i < COUNT_OF(CHEAP_STRATEGIES); i++) {
    const Strategy *cheap = &CHEAP_STRATEGIES[i];
    bench_row(&(Row){formatted("champion v cheap %s", cheap->name),
                     "90 %",
                     champion,
                     {cheap->name, CHEAP_EFFORT, cheap},
                     5,
                     0},
              RALLY_SEATS);
  }
  bench_row(&(Row){"seat 0, both at effort 1/32", "47-53 %", light, light, 250, 0}, 1);
  bench_row(&(Row){"seat 0, both at effort 1", "", champion, champion, 10, 0}, 1);
}

static void note_reply(void *context, int seat, double cpu_s) {
  (void)seat;
  Timings *timings = context;
  RESERVE(timings->seconds, timings->capacity, timings->count + 1);
  timings->seconds[timings->count++] = cpu_s;
}

static void bench_thinking(const MapStyle *style) {
  const Entrant champion = {"champion", 1, NULL};
  Timings timings = {0};
  race_between((Bout){.setup = {.map = unseen_map(style, 0), .seed = FIRST_SEED},
                      .on_reply = note_reply,
                      .context = &timings},
               champion, champion, 0);
  sort_timings(timings.seconds, timings.count);
  double sum_s = 0;
  for (size_t i = 0; i < timings.count; i++)
    sum_s += timings.seconds[i];
  printf("  %-9s mean %.2f, 99th percentile %.2f, longest %.1f, of %zu replies\n", style->name,
         1000 * sum_s / (double)timings.count, 1000 * timings.seconds[timings.count * 99 / 100],
         1000 * timings.seconds[timings.count - 1], timings.count);
  free(timings.seconds);
}

static void bench_rollout(const MapStyle *style) {
  enum { REPEATS = 8 };
  Rollout *const rollouts[] = {rollout_single, rollout_baseline, rollout_fastest()};
  double seconds[COUNT_OF(rollouts)] = {0};
  int plans = 0;
  Batch *batch = NEW(Batch, 1);
  for (batch_start(batch, unseen_map(style, 0), FIRST_SEED); batch_next(batch, 4);
       plans += REPEATS * ROLLOUT_BATCH) {
    for (size_t i = 0; i < COUNT_OF(rollouts); i++) {
      Outcomes outcomes;
      double started = cpu_seconds_now();
      for (int repeat = 0; repeat < REPEATS; repeat++)
        rollouts[i](&batch->scene, batch->plans, &batch->variations, &outcomes);
      seconds[i] += cpu_seconds_now() - started;
    }
  }
  printf("  %-9s one by one %.2f, four lanes %.2f (%.1f times as fast), widest %.2f (%.1f times), "
         "of %d plans\n",
         style->name, 1e6 * seconds[0] / plans, 1e6 * seconds[1] / plans, seconds[0] / seconds[1],
         1e6 * seconds[2] / plans, seconds[0] / seconds[2], plans);
  free(batch);
}

int main(int argc, char **argv) {
  share = (argc > 1 ? strtod(argv[1], NULL) : QUICK_PERCENT) / 100;
  filter = argc > 2 ? argv[2] : "";
  if (!(share > 0 && share <= 100))
    give_up("usage: bench-rally [PERCENT [ROW]]");
  setbuf(stdout, NULL);
  bench_races();
  if (!strstr("speed", filter))
    return 0;
  puts("Champion's CPU for a T, in ms (targets: mean 5, 99th percentile 15)");
  for (const MapStyle *style = rally_styles; style->name; style++)
    bench_thinking(style);
  puts("A plan's rollout, in microseconds (target: 3 times as fast as one by one)");
  for (const MapStyle *style = rally_styles; style->name; style++)
    bench_rollout(style);
  return 0;
}
