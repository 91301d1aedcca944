/* Levels for the tests and benchmarks, and a trial whose replies come late. */
#pragma once

#include "client/runtime/player.h"
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/games.h"
#include "server/games/platformer/map.h"
#include "server/support/file.h"
#include "tests/support/play.h"

#include <time.h>

#define SHARED_LEVELS SHARED "platformer/levels/"

/* `settings` are JSON members, each followed by a comma; rows are parted by "|". */
static inline const char *level_json(const char *settings, const char *rows) {
  Text json = {0};
  text_format(&json, "{'game':'platformer',%s'rows':['", settings);
  for (; *rows; rows++)
    text_add_span(&json, *rows == '|' ? span_of("','") : (Span){rows, 1});
  text_add(&json, "']}");
  return keep(json.data);
}

static inline const Map *level_map(const char *settings, const char *rows) {
  return play_map_json(level_json(settings, rows));
}

static inline const Level *level_of(const Map *map) {
  return &((const PlatformerMap *)map->data)->level;
}

static inline StringList words_of(const char *text) {
  StringList list = {0};
  Span rest = span_of(text);
  for (Span word; (word = span_word(&rest)).length;)
    string_list_add(&list, formatted("%.*s", (int)word.length, word.data));
  return list;
}

/* The map's JSON, or the message with which it is refused. `settings` are parted by spaces. */
static inline const char *import_text(const char *format, const char *text, const char *settings) {
  StringList list = words_of(settings);
  Error error;
  Text json = {0};
  bool done = map_import(game_importer(format, &error), (ImportSource){.text = span_of(text)},
                         &list, &json, &error);
  free(list.items);
  keep(json.data);
  return done ? json.data : formatted("%s", error.message);
}

/* The rows of a map's JSON, parted by "|"; or the message that came in its place. */
static inline const char *rows_of(const char *json) {
  const char *rows = strstr(json, "\"rows\": [");
  if (!rows)
    return json;
  Text text = {0};
  for (rows = strchr(rows, '[') + 1; *rows != ']'; rows++)
    if (!strchr(" \n\"", *rows))
      text_add_char(&text, (char)(*rows == ',' ? '|' : *rows));
  return keep(text.data);
}

static inline const Map *import_file(const char *format, const char *path, const char *settings) {
  const char *name = formatted("%s.json", (char *)keep(file_stem(path)));
  return play_map(scratch_file(name, import_text(format, contents_of(path), settings)));
}

/* One of four trips across Shinyama's level, with the bodies of his player and his chasers. */
enum { SHINYAMA_TRIPS = 4 };
static inline const Map *shinyama_map(int trip) {
  static const struct {
    Spot start, exit, body;
  } trips[SHINYAMA_TRIPS] = {{{3, 6}, {62, 61}, {1, 3}},
                             {{3, 14}, {54, 2}, {2, 3}},
                             {{60, 61}, {3, 6}, {1, 2}},
                             {{2, 61}, {54, 2}, {1, 3}}};
  char *rows = (char *)formatted("%s", contents_of(SHARED_LEVELS "shinyama/planpathplat.txt"));
  size_t stride = strcspn(rows, "\n") + 1;
  for (char *tile = rows; *tile; tile++)
    *tile = (char)(*tile == '\n' ? '|' : strchr("P12", *tile) ? '.' : *tile);
  rows[strlen(rows) - 1] = '\0';
  rows[trips[trip].start.y * stride + trips[trip].start.x] = 'P';
  rows[trips[trip].exit.y * stride + trips[trip].exit.x] = 'E';
  return level_map(formatted("'body_width':%d,'body_height':%d,", trips[trip].body.x * TILE,
                             trips[trip].body.y * TILE),
                   rows);
}

/* Storeys of broken floors and ledges, among coins that must all be collected. */
static inline const Map *hunt_map(Spot size, int coins, const char *settings, uint64_t seed) {
  Random random = random_seeded(seed, 0);
  int stride = size.x + 1;
  char *rows = keep(NEW(char, stride *size.y));
  for (int y = 0; y < size.y; y++) {
    char *row = rows + (size.y - 1 - y) * stride;
    memset(row, y ? '.' : '#', (size_t)size.x);
    row[size.x] = y ? '|' : '\0';
    for (int x = 0; y && y % 3 == 0 && y + 1 < size.y && x + 4 <= size.x; x += 5)
      memset(row + x, "==#."[random_between(&random, 0, 3)], 4);
  }
  char *ground = rows + (size.y - 2) * stride;
  ground[0] = 'P';
  ground[size.x - 1] = 'E';
  while (coins) {
    char *tile = rows + random_between(&random, 0, (size.y - 1) * stride - 1);
    if (*tile == '.') {
      *tile = 'o';
      coins--;
    }
  }
  return level_map(formatted("'goal':'collect','time_limit_s':600,%s", settings), rows);
}

static inline int runs_won(const Trial *trial) {
  int won = 0;
  for (int run = 0; run < trial_setup(trial)->map->facts.runs; run++)
    won += trial_result(trial, 0)->runs[run].success;
  return won;
}

static inline int run_frames(const Trial *trial, int run) {
  return (int)trial_result(trial, 0)->runs[run].time_ms / FRAME_MS;
}

/* A trial outside lockstep, on a simulated clock, whose bot stalls for random spells. */
typedef struct Stalling {
  const char *strategy;
  int longest_stall; /* frames */
  uint64_t seed;
  /* Measured. */
  int late_plans;
  double longest_reply_s;
} Stalling;

static inline void count_late_plans(void *context, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  ((Stalling *)context)->late_plans += event->kind == TRIAL_SENT && event->text.data[0] == 'L';
}

/* The caller frees the trial. */
static inline Trial *play_stalling(const Map *map, Stalling *stalling) {
  Error error;
  Trial *trial =
      trial_create(&(TrialSetup){.map = map, .rules = game_rules(map->game, NULL, &error)});
  trial_observe(trial, count_late_plans, stalling);
  trial_start(trial);
  Player player = {.strategy_name = stalling->strategy};
  Random random = random_seeded(stalling->seed, 0);
  while (!trial_ended(trial)) {
    trial_advance(trial, trial_next_step_ms(trial));
    clock_t began = clock();
    if (!player_receive(&player, text_span(trial_output(trial, 0)), &error))
      give_up("%s", error.message);
    stalling->longest_reply_s =
        greater(stalling->longest_reply_s, (double)(clock() - began) / CLOCKS_PER_SEC);
    text_truncate(trial_output(trial, 0), 0);
    if (!random_between(&random, 0, 2))
      for (int stall = random_between(&random, 0, stalling->longest_stall); stall; stall--)
        trial_advance(trial, trial_next_step_ms(trial));
    trial_receive(trial, 0, text_span(&player.link.out));
    text_truncate(&player.link.out, 0);
  }
  player_free(&player);
  return trial;
}
