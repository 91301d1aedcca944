/* A word-ladder map and trial. */
#pragma once

#include "common/games/ladders/lexicon.h"
#include "server/games/turns.h"

enum { LADDER_PUZZLE_LIMIT = 1000, LADDER_STEP_LIMIT = 1000, LADDER_DEFAULT_STEP_LIMIT = 100 };

typedef struct LadderPuzzle {
  const WordGraph *graph;
  int from, to;
  int shortest; /* steps */
} LadderPuzzle;

typedef struct LaddersMap {
  Lexicon lexicon;
  int skipped_lines; /* of the word list */
  int step_limit;
  LadderPuzzle *puzzles;
  int puzzle_count;
} LaddersMap;

typedef struct Ladders {
  Turns turns;
  const LaddersMap *map;
  const LadderPuzzle *puzzle;
  int rungs[LADDER_STEP_LIMIT + 1]; /* the words so far, from the first */
  int steps;
} Ladders;

/* The score of a run that does not arrive. */
static inline int ladders_miss_score(const LaddersMap *map) {
  return 2 * map->step_limit;
}

/* Reads the list that the object's "words" gives or names. Gives how many lines it skipped. */
int ladders_read_words(Json object, MapFiles *files, Lexicon *lexicon);

void *ladders_load(Json root, MapFiles *files, MapFacts *facts);
void ladders_free_map(void *opaque);
void ladders_describe(const void *opaque, cJSON *report);

extern const MapStyle ladders_styles[];
bool ladders_generate(const GenerateRequest *request, Text *text, Error *error);

void ladders_draw_backdrop(const void *opaque, Scene *scene);
void ladders_draw_frame(const void *opaque, Scene *scene);
