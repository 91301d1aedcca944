/* The 2008 Martians against one pass of the organisers' simulator; see data/README.md. */
#include "common/base/alloc.h"
#include "server/games/rover/map.h"
#include "tests/rover/drive.h"

enum { SEEDS = 20, RUNS = 32 };

static const struct {
  const char *map, *controller;
  double mean_speed, lost;
} reference[] = {
    {"open-slow", "idle", 5.06, 0},      {"open-slow", "drive", 5.10, 0},
    {"open-fast", "idle", 9.94, 0},      {"open-fast", "drive", 11.05, 0},
    {"craters-slow", "idle", 4.93, 50},  {"craters-slow", "drive", 4.89, 32},
    {"craters-fast", "idle", 9.97, 64},  {"craters-fast", "drive", 10.65, 73},
    {"clutter-slow", "idle", 4.83, 23},  {"clutter-slow", "drive", 4.80, 23},
    {"clutter-fast", "idle", 10.03, 35}, {"clutter-fast", "drive", 10.69, 43},
};

typedef struct Kills {
  double seconds[RUNS];
  int count;
} Kills;

typedef struct Figures {
  double kills, mean_speed, lost, quartiles[3];
} Figures;

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void add_kills(Figures *figures, Kills *kills, double weight) {
  figures->kills += weight * kills->count;
  qsort(kills->seconds, (size_t)kills->count, sizeof(double), compare);
  for (int i = 0; i < 3 && kills->count > 1; i++) {
    double place = (i + 1) / 4.0 * (kills->count - 1);
    const double *below = &kills->seconds[(int)place];
    figures->quartiles[i] += weight * (below[0] + (below[1] - below[0]) * (place - floor(place)));
  }
}

static Figures reference_kills(const char *map, const char *controller) {
  Span rest = span_of(contents_of("tests/rover/data/martians/reference-runs.tsv"));
  Kills kills = {0};
  for (Span line; span_line(&rest, &line);) {
    double number = 0;
    if (span_is(span_word(&line), map) && span_is(span_word(&line), controller) &&
        span_number(&line, &number) && span_is(span_word(&line), "killed") &&
        span_number(&line, &number))
      kills.seconds[kills.count++] = number / 1000;
  }
  Figures figures = {0};
  add_kills(&figures, &kills, 1);
  return figures;
}

/* Of the last `T` in `messages`. Only its Martians are read, which come first. */
static size_t add_speeds(const char *messages, double *sum) {
  Span rest = span_of(strrchr(messages, 'T'));
  for (int i = 0; i < 7; i++)
    span_word(&rest);
  size_t count = 0;
  for (; span_is(span_word(&rest), "m"); count++) {
    double number = 0;
    for (int i = 0; i < 4; i++)
      span_number(&rest, &number);
    *sum += number;
  }
  return count;
}

static void add_pass(Figures *figures, const Map *map, bool drives, uint64_t seed) {
  const RoverRun *runs = ((const RoverMap *)map->data)->runs;
  Trial *trial = play_start(map, "2008", seed);
  size_t left[RUNS] = {0};
  double speeds = 0;
  double entries = 0;
  while (!trial_ended(trial)) {
    Moment now = trial_now(trial);
    left[now.run] = add_speeds(play_read(trial, 0), &speeds);
    entries += (double)left[now.run];
    play_send(trial, 0, drives && !now.time_ms ? "a;ok;" : "ok;");
  }
  Kills kills = {0};
  for (int i = 0; i < RUNS; i++) {
    const RunResult *run = &trial_result(trial, 0)->runs[i];
    if (!strcmp(run->outcome, "killed"))
      kills.seconds[kills.count++] = (double)run->time_ms / 1000;
    figures->lost += (double)(runs[i].enemy_count - left[i]) / SEEDS;
  }
  add_kills(figures, &kills, 1.0 / SEEDS);
  figures->mean_speed += speeds / entries / SEEDS;
  play_free(trial);
}

TEST_LOOP(they_behave_as_on_the_simulator, COUNT_OF(reference)) {
  const Map *map = play_map(formatted("tests/rover/data/martians/%s.wrld", reference[_i].map));
  bool drives = !strcmp(reference[_i].controller, "drive");
  Figures theirs = reference_kills(reference[_i].map, reference[_i].controller);
  Figures ours = {0};
  for (uint64_t seed = 1; seed <= SEEDS; seed++)
    add_pass(&ours, map, drives, seed);
  ck_assert_double_eq_tol(ours.kills, theirs.kills, 4);
  ck_assert_double_eq_tol(ours.mean_speed / reference[_i].mean_speed, 1, 0.05);
  ck_assert_double_eq_tol(ours.lost, reference[_i].lost, 15);
  const double tolerances_s[] = {0.4, 0.8, 2};
  for (int i = 0; i < 3 && !drives; i++)
    ck_assert_double_eq_tol(ours.quartiles[i], theirs.quartiles[i], tolerances_s[i]);
}

TEST_LOOP(martians_turn_at_most_four_times_a_second, 2) {
  const Map *map = drive_map("'martianParams': {'hardTurn': %d, 'rotAccel': 1e6},"
                             " 'runs': [{'vehicle': {'x': 50, 'y': 50},"
                             " 'enemies': [{'x': 70, 'y': 51, 'dir': 0}]}]",
                             _i ? 1500 : 1400);
  Drive *drive = drive_start(map, "2008", 1);
  drive_reply(drive, "");
  ck_assert_double_eq(drive_sees(drive, ROVER_MARTIAN)->heading, _i ? -144 : -140);
}
