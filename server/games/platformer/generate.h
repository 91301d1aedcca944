/* Fresh levels. Each is drawn at random to suit its physics, and kept only if a search wins it. */
#pragma once

#include "common/base/random.h"
#include "server/games/platformer/map.h"

extern const MapStyle platformer_styles[];

bool platformer_generate(const GenerateRequest *request, Text *out, Error *error);

/* A draft being drawn, with what its body can do, in tiles. */
typedef struct Sketch {
  Draft *draft;
  Random random;
  int rise; /* the highest step */
  int leap; /* the widest gap on the level */
} Sketch;

void platformer_sketch_run(Sketch *sketch);
void platformer_sketch_tower(Sketch *sketch);
void platformer_sketch_maze(Sketch *sketch);
void platformer_sketch_platforms(Sketch *sketch);
void platformer_sketch_chase(Sketch *sketch);
