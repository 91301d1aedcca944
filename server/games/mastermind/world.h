/* A Mastermind map and trial. */
#pragma once

#include "common/games/mastermind/code.h"
#include "server/games/turns.h"

typedef struct MastermindMap {
  CodeRules rules;
  int runs;
  bool plays_all; /* each code is the secret once; otherwise each secret is a fresh draw */
} MastermindMap;

typedef struct MastermindRow {
  CodeName guess;
  CodeAnswer answer;
} MastermindRow;

typedef struct Mastermind {
  Turns turns;
  const CodeRules *rules;
  int *secrets; /* one for each run */
  int secret;
  MastermindRow rows[CODE_GUESS_LIMIT];
  int row_count;
  CodeName draft; /* a guess that is being made peg by peg */
} Mastermind;

void *mastermind_load(Json root, MapFiles *files, MapFacts *facts);
void mastermind_describe(const void *opaque, cJSON *report);
extern const MapStyle mastermind_styles[];
bool mastermind_generate(const GenerateRequest *request, Text *text, Error *error);

void mastermind_draw_backdrop(const void *opaque, Scene *scene);
void mastermind_draw_frame(const void *opaque, Scene *scene);
