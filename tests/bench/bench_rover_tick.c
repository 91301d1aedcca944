/* What the rover's world costs: 100 ms of play, and loading a map. No socket is involved. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/rover/map.h"
#include "tests/support/play.h"

#include <malloc.h>
#include <stdio.h>

enum { PASSES = 5, RUNS = 100, MARTIANS = 16, RUN_MS = 20000 };
#define AREA_PER_OBJECT 1000.0 /* m^2 */
#define TR07 SHARED "rover/maps/official/tr07.wrld"

static const char *const rule_sets[] = {"task", "2008"};

static Vec point_near(Random *random, Vec centre, double half) {
  double x = random_uniform(random, -half, half);
  return vec_add(centre, (Vec){x, random_uniform(random, -half, half)});
}

/* Runs start all over the map, each with its Martians round it. */
static const char *write_map(int objects) {
  const double martian_range = 200;
  Random random = random_seeded(1, 0);
  RoverMap *map = NEW(RoverMap, 1);
  map->size = sqrt(objects * AREA_PER_OBJECT);
  map->time_limit_ms = RUN_MS;
  for (const RoverVehicleKey *key = rover_vehicle_keys; key->name; key++)
    rover_vehicle_set(&map->rover, key, key->fallback);
  map->martian = map->rover;
  for (int i = 0; i < objects; i++) {
    Vec centre = point_near(&random, (Vec){0, 0}, map->size / 2);
    rover_terrain_add(&map->terrain, i % 5 ? ROVER_BOULDER : ROVER_CRATER, centre,
                      random_uniform(&random, 0.5, 3));
  }
  map->runs = NEW(RoverRun, map->run_count = RUNS);
  for (RoverRun *run = map->runs; run < map->runs + RUNS; run++) {
    run->start = point_near(&random, (Vec){0, 0}, map->size / 2 - martian_range);
    run->heading = random_uniform(&random, -180, 180);
    run->enemies = NEW(RoverEnemy, run->enemy_count = MARTIANS);
    for (int i = 0; i < MARTIANS; i++)
      run->enemies[i] = (RoverEnemy){point_near(&random, run->start, martian_range), .view = 60};
  }
  Text json = {0};
  rover_map_write(map, "", &json);
  const char *path = scratch_file(formatted("%d.json", objects), json.data);
  text_free(&json);
  rover_map_free(map);
  return path;
}

/* Gives the number of ticks played. */
static int play(Trial *trial, const char *reply) {
  int ticks = 0;
  for (; !trial_ended(trial); ticks++) {
    text_truncate(trial_output(trial, 0), 0);
    play_send(trial, 0, reply);
  }
  return ticks;
}

/* The best of several passes, referee included. */
static double tick_us(const Map *map, const char *rules, const char *reply) {
  const int least_ticks = 20000;
  double best = INFINITY;
  for (int pass = 0; pass < PASSES; pass++) {
    double started = cpu_seconds_now();
    int ticks = 0;
    for (uint64_t seed = 1; ticks < least_ticks; seed++) {
      Trial *trial = play_start(map, rules, seed);
      ticks += play(trial, reply);
      play_free(trial);
    }
    best = lesser(best, (cpu_seconds_now() - started) * 1e6 / ticks);
  }
  return best;
}

static double heap_kb(void) {
  struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd) / 1024;
}

static double trial_kb(const Map *map, const char *rules) {
  enum { TRIALS = 20 };
  double before = heap_kb();
  for (uint64_t seed = 0; seed < TRIALS; seed++)
    play(play_start(map, rules, seed), "a;ok;");
  return (heap_kb() - before) / TRIALS;
}

/* Loaded maps are kept, so that every pass pays for fresh memory, as a new process does. */
static double load_ms(const char *path, double *kb) {
  double best = INFINITY;
  for (int pass = 0; pass < PASSES; pass++) {
    malloc_trim(0);
    double before = heap_kb();
    double started = cpu_seconds_now();
    play_map(path);
    best = lesser(best, (cpu_seconds_now() - started) * 1e3);
    *kb = heap_kb() - before;
  }
  return best;
}

int main(void) {
  puts("Rover: a tick is 100 ms of play, with 16 Martians");
  const char *large_path = write_map(100000);
  const Map *small = play_map(write_map(1000));
  const Map *large = play_map(large_path);
  for (size_t i = 0; i < COUNT_OF(rule_sets); i++) {
    double small_us = tick_us(small, rule_sets[i], "a;ok;");
    double large_us = tick_us(large, rule_sets[i], "a;ok;");
    printf("  %s rules: %.2f us on 100,000 objects, %.2f us on 1,000: %.2f times (at most 1.5)\n",
           rule_sets[i], large_us, small_us, large_us / small_us);
  }
  if (shared_is_present("the tick on tr07")) {
    const Map *map = play_map(TR07);
    for (size_t i = 0; i < COUNT_OF(rule_sets); i++)
      printf("  %s rules, tr07: %.2f us idle; a trial holds %.1f KB (at most 64)\n", rule_sets[i],
             tick_us(map, rule_sets[i], "ok;"), trial_kb(map, rule_sets[i]));
  }
  double large_kb = 0;
  double tenth_kb = 0;
  double tenth_ms = load_ms(write_map(10000), &tenth_kb);
  double large_ms = load_ms(large_path, &large_kb);
  printf("  loading 100,000 objects: %.0f ms and %.0f MB; %.1f and %.1f times a map of 10,000 (at "
         "most 12)\n",
         large_ms, large_kb / 1024, large_ms / tenth_ms, large_kb / tenth_kb);
  return 0;
}
