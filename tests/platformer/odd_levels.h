/* Levels unlike the generator's own: its constants are round numbers, which keep the states few,
 * and it keeps only what the champion's greedy search solves quickly. */
#pragma once

#include "tests/platformer/levels.h"

/* Any whole numbers that give a jump of 2 to 6 tiles, as KEY=VALUE words. */
static inline const char *odd_constants(Random *random) {
  int speed = random_between(random, 36, 120);
  int sprint_speed = random_between(random, 0, 2) ? 0 : speed + random_between(random, 10, 60);
  int acceleration = random_between(random, 0, 1) ? 0 : random_between(random, 3, 40);
  int gravity = random_between(random, 6, 40);
  int jump = (int)sqrt(2.0 * gravity * random_between(random, 2 * TILE, 6 * TILE));
  bool variable = random_between(random, 0, 1), twice = !random_between(random, 0, 3);
  int width = random_between(random, 120, TILE), height = random_between(random, 180, 2 * TILE);
  return formatted("speed=%d sprint_speed=%d acceleration=%d gravity=%d jump=%d variable_jump=%s "
                   "double_jump=%s body_width=%d body_height=%d",
                   speed, sprint_speed, acceleration, gravity, jump, variable ? "true" : "false",
                   twice ? "true" : "false", width, height);
}

/* A generated level with odd constants; NULL if the generator has none for them. */
static inline const Map *odd_map(const char *style, int seed) {
  Random random = random_seeded((uint64_t)seed, 1);
  StringList settings = words_of(odd_constants(&random));
  Error error;
  Text json = {0};
  bool done = map_generate(game_named("platformer", &error), style, (uint64_t)seed, &settings,
                           &json, &error);
  free(settings.items);
  keep(json.data);
  return done ? play_map(scratch_file(formatted("odd-%s-%d.json", style, seed), json.data)) : NULL;
}

enum { SCATTER_COLUMNS = 30, SCATTER_ROWS = 16, SCATTER_STRIDE = SCATTER_COLUMNS + 1 };

static inline void scatter(char *rows, Random *random, char tile, int strokes, int step) {
  while (strokes--) {
    int place = random_between(random, 2 * SCATTER_STRIDE, SCATTER_ROWS * SCATTER_STRIDE - 2);
    for (int length = random_between(random, 1, 5);
         length-- && place >= 0 && place % SCATTER_STRIDE < SCATTER_COLUMNS; place += step)
      rows[place] = tile;
  }
}

/* Strokes of tiles thrown down at random, with odd constants. It may have no route at all. */
static inline const Map *scattered_map(int seed) {
  Random random = random_seeded((uint64_t)seed, 2);
  char *rows = (char *)repeated(formatted("%s|", repeated(".", SCATTER_COLUMNS)), SCATTER_ROWS);
  rows[strlen(rows) - 1] = '\0';
  scatter(rows, &random, TILE_BLOCK, random_between(&random, 4, 22), 1);
  scatter(rows, &random, TILE_BLOCK, random_between(&random, 0, 6), -SCATTER_STRIDE);
  scatter(rows, &random, TILE_LEDGE, random_between(&random, 0, 4), 1);
  scatter(rows, &random, TILE_LADDER, random_between(&random, 0, 3), -SCATTER_STRIDE);
  scatter(rows, &random, TILE_HAZARD, random_between(&random, 0, 6), 1);
  char *start = rows + random_between(&random, 3, SCATTER_ROWS - 2) * SCATTER_STRIDE + 1;
  start[-SCATTER_STRIDE] = TILE_EMPTY;
  *start = MARK_START;
  memset(start + SCATTER_STRIDE, TILE_BLOCK, (size_t)random_between(&random, 1, 4));
  rows[random_between(&random, 2, SCATTER_ROWS - 1) * SCATTER_STRIDE - 3] = TILE_EXIT;

  Text settings = {0};
  Span constants = span_of(odd_constants(&random));
  for (Span word; (word = span_word(&constants)).length;) {
    int key = (int)strcspn(word.data, "=");
    text_format(&settings, "'%.*s':%.*s,", key, word.data, (int)word.length - key - 1,
                word.data + key + 1);
  }
  Map *map = (Map *)level_map(formatted("'time_limit_s':60,%s", (char *)keep(settings.data)), rows);
  free(map->name);
  map->name = alloc_format("scattered-%d", seed);
  return map;
}
