/* Maps of any size. Each function writes one into the scratch folder, and gives its path. They
 * write as they go, so that the benchmark stays small: a child's peak memory starts from it. */
#pragma once

#include "common/base/random.h"
#include "tests/support/shell.h"

#include <math.h>
#include <stdio.h>

typedef const char *SizedInput(int size);

typedef struct InputFile {
  const char *path;
  FILE *out;
  Random random;
} InputFile;

static inline InputFile input_open(const char *kind, int size) {
  const char *path = scratch_file(formatted("%s-%d.json", kind, size), "");
  FILE *out = fopen(path, "we");
  if (!out)
    give_up("cannot write %s", path);
  return (InputFile){path, out, random_seeded(1, 0)};
}

static inline const char *input_close(InputFile *file, const char *ending) {
  if (fputs(ending, file->out) < 0 || fclose(file->out))
    give_up("cannot write %s", file->path);
  return file->path;
}

/* The ground grows with the boulders, and a run starts as far from home as it can. */
static inline const char *rover_boulders(int count) {
  InputFile file = input_open("boulders", count);
  double half = 10 * sqrt(count);
  fprintf(file.out,
          "{\"game\": \"rover\", \"size\": %.0f, \"timeLimit\": 60000,\n"
          "\"runs\": [{\"vehicle\": {\"x\": %.0f, \"y\": 0}}], \"boulders\": [",
          2 * half + 20, half + 5);
  for (int i = 0; i < count; i++) {
    double x = random_uniform(&file.random, -half, half);
    fprintf(file.out, "%s\n{\"x\": %.3f, \"y\": %.3f, \"r\": 2}", i ? "," : "", x,
            random_uniform(&file.random, -half, half));
  }
  return input_close(&file, "]}");
}

/* The ground stays the same, so ever more is in view. */
static inline const char *rover_pebbles(int count) {
  InputFile file = input_open("pebbles", count);
  fputs("{\"game\": \"rover\", \"size\": 400, \"timeLimit\": 60000,\n"
        "\"runs\": [{\"vehicle\": {\"x\": 195, \"y\": 0}}], \"boulders\": [",
        file.out);
  for (int i = 0; i < count; i++) {
    double x = random_uniform(&file.random, -190, 190);
    fprintf(file.out, "%s\n{\"x\": %.3f, \"y\": %.3f, \"r\": 0.3}", i ? "," : "", x,
            random_uniform(&file.random, -190, 190));
  }
  return input_close(&file, "]}");
}

static inline const char *rally_boulders(int count) {
  InputFile file = input_open("rally", count);
  fputs(
      "{\"game\": \"rally\", \"size\": 200, \"laps\": 1, \"beacons\": [{\"x\": -44, \"y\": -44},\n"
      "{\"x\": 44, \"y\": -44}, {\"x\": 44, \"y\": 44}, {\"x\": -44, \"y\": 44}], \"boulders\": [",
      file.out);
  for (int i = 0; i < count; i += 2) {
    double x = random_uniform(&file.random, -36, 36), y = random_uniform(&file.random, 2, 36);
    for (int twin = 0; twin < 2; twin++, x = -x, y = -y)
      fprintf(file.out, "%s\n{\"x\": %.3f, \"y\": %.3f, \"r\": 1}", i + twin ? "," : "", x, y);
  }
  return input_close(&file, "]}");
}

/* The same hills, drawn ever more finely, lie between the start and the pad. */
static inline const char *lander_points(int count) {
  InputFile file = input_open("lander", count);
  fputs("{\"game\": \"lander\", \"gravity\": 1.6, \"start\": {\"x\": 1800, \"y\": 500},\n"
        "\"rocket\": {\"dry_mass\": 1000, \"fuel\": 600, \"thrust\": 4500, \"fuel_flow\": 6},\n"
        "\"ground\": [[0, 100], [300, 100]",
        file.out);
  for (int i = 1; i <= count - 2; i++) {
    double x = 2000.0 * i / count;
    fprintf(file.out, ",\n[%.3f, %.3f]", 300 + x,
            100 + 80 * sin(x / 90) + random_uniform(&file.random, 0, 3));
  }
  return input_close(&file, "]}");
}

/* A floor with gaps, under coins that must all be collected if there are any. */
static inline const char *platformer_level(int columns, int coins) {
  InputFile file = input_open(coins ? "coins" : "columns", coins ? coins : columns);
  fprintf(file.out,
          "{\"game\": \"platformer\", \"runs\": 2, \"time_limit_s\": 400, \"goal\": \"%s\", "
          "\"rows\": [",
          coins ? "collect" : "exit");
  enum { ROWS = 8, COIN_ROWS = 4 };
  for (int row = ROWS - 1, places = COIN_ROWS * columns; row >= 0; row--) {
    fputs("\n\"", file.out);
    for (int x = 0; x < columns; x++) {
      char tile = row || (x % 9 >= 7 && x < columns - 6) ? '.' : '#';
      if (row == 1 && (x == 1 || x == columns - 2))
        tile = x == 1 ? 'P' : 'E';
      if (row > 1 && row <= 1 + COIN_ROWS && random_between(&file.random, 1, places--) <= coins) {
        tile = 'o';
        coins--;
      }
      fputc(tile, file.out);
    }
    fputs(row ? "\"," : "\"", file.out);
  }
  return input_close(&file, "]}");
}

static inline const char *platformer_columns(int count) {
  return platformer_level(count, 0);
}

static inline const char *platformer_coins(int count) {
  return platformer_level(200, count);
}

/* A list, not a map. Its words have five of the first sixteen letters. */
static inline const char *word_list(int count) {
  InputFile file = input_open("words", count);
  for (int i = 0; i < count; i++) {
    unsigned code = (unsigned)random_next(&file.random);
    for (int letter = 0; letter < 5; letter++, code >>= 4)
      fputc('a' + (int)(code & 15), file.out);
    fputc('\n', file.out);
  }
  return input_close(&file, "");
}

static inline const char *generated_map(const char *name, int size, const char *arguments) {
  const char *path = scratch_path(formatted("%s-%d.json", name, size));
  Finished made = shell_run("syrtis map generate %s %s -o %s", name, arguments, path);
  if (made.status)
    give_up("%s", made.err);
  return path;
}

static inline const char *ladders_words(int count) {
  return generated_map("ladders", count,
                       formatted("--set letters=5 --set words=%s", word_list(count)));
}

static inline const char *garden_boards(int count) {
  return generated_map("garden", count, formatted("--set boards=%d", count));
}

/* Each peg more makes ten times the codes. */
static inline const char *mastermind_codes(int count) {
  return generated_map(
      "mastermind", count,
      formatted("--set colours=10 --set pegs=%.0f --set secrets=10 --set guesses=15",
                log10(count)));
}
