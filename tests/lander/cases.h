/* Maps for the lander's tests and benchmarks. They are freed when the process ends. */
#pragma once

#include "common/games/lander/soonest.h"
#include "server/games/games.h"
#include "tests/support/play.h"

#define CODINGAME SHARED "lander/codingame/"

/* A test case of our own, in CodinGame's format. */
#define OWN_CASE                                                                                   \
  "6\n0 900\n1200 1400\n2400 300\n3600 300\n5000 1700\n6999 600\n5600 2600 -30 0 900 0 0\n"

static inline const Map *imported_map(const char *text) {
  Error error;
  Text source = {0};
  if (!map_import(game_importer("codingame", &error), (ImportSource){.text = span_of(text)}, NULL,
                  &source, &error))
    give_up("%s", error.message);
  return play_map_json(keep(source.data));
}

static inline const RunResult *only_run(const Trial *trial) {
  return &trial_result(trial, 0)->runs[0];
}

static inline double run_detail(const RunResult *run, const char *key) {
  for (int i = 0; i < RUN_DETAIL_LIMIT; i++)
    if (run->details[i].key && !strcmp(run->details[i].key, key))
      return run->details[i].value;
  give_up("the run has no %s", key);
}

/* Level ground, where the goal is the soonest landing, with hidden physics and fast turns. */
typedef struct FlatCase {
  double push, gravity, height;
  Vec velocity;
} FlatCase;

/* McNeill's three examples at a hundred times the size, and others that cover each branch of the
 * closed form. */
static const FlatCase FLAT_CASES[] = {
    {2, 1, 400, {40, 0}},    {2, 1, 400, {60, 0}},       {1.25, 1, 100, {60, -5}},
    {2, 1, 400, {-60, 0}},   {2, 1, 100, {60, 20}},      {2, 1, 100, {100, 10}},
    {2, 1, 1000, {60, -30}}, {4, 3.711, 2700, {100, 0}}, {3, 1.62, 2000, {150, -30}}};

/* The distance that a bot covers, over the closed form's; infinite unless it lands. */
static inline double share_of_closed_form(const FlatCase *flat, const char *strategy) {
  const Map *map = play_map_json(formatted(
      "{'game': 'lander', 'goal': 'soonest', 'gravity': %g, 'ground': [[-9000, 0], [9000, 0]],"
      "'rocket': {'thrust': %g, 'fuel': 1000, 'fuel_flow': 1, 'turn_rate': 1000},"
      "'start': {'x': 0, 'y': %g, 'vx': %g, 'vy': %g}}",
      flat->gravity, flat->push, flat->height, flat->velocity.x, flat->velocity.y));
  const RunResult *run = only_run(play_strategy(map, strategy, NULL, 1));
  SoonestBurn burn = lander_soonest_burn(flat->push, flat->gravity, flat->height, flat->velocity);
  return run->success ? run->score / fabs(burn.distance) : INFINITY;
}
