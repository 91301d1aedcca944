#include "server/games/platformer/generate.h"

#include "common/base/alloc.h"

enum { SKETCH_TRIES = 60, PROOF_WORK = 300000, RISE_LIMIT = 6, LEAP_LIMIT = 10 };

const MapStyle platformer_styles[] = {
    {"run", "left to right over gaps, steps and spikes; half have enemies"},
    {"tower", "a climb from ledge to ledge; half wrap round"},
    {"maze", "rooms joined by doors and ladders; half have coins to collect"},
    {"platforms", "islands joined by ferries and lifts"},
    {"chase", "an arena with a target to catch"},
    {0},
};

static void (*const sketchers[])(Sketch *) = {
    platformer_sketch_run,       platformer_sketch_tower, platformer_sketch_maze,
    platformer_sketch_platforms, platformer_sketch_chase,
};

#define PICK(random, array) ((array)[random_between((random), 0, (int)COUNT_OF(array) - 1)])

/* Speed, sprint speed and acceleration. */
static const int gaits[][3] = {{64, 0, 0},  {96, 0, 0},  {48, 0, 0},   {64, 96, 0},  {64, 128, 0},
                               {64, 0, 32}, {96, 0, 32}, {64, 96, 32}, {64, 128, 64}};
/* Gravity and jump. */
static const int hops[][2] = {{16, 160}, {16, 176}, {16, 192}, {32, 224}, {32, 256}, {32, 288}};

static Movement random_movement(Random *random) {
  const int *gait = PICK(random, gaits);
  const int *hop = PICK(random, hops);
  bool variable = random_between(random, 0, 1);
  bool twice = !random_between(random, 0, 3);
  return (Movement){gait[0], gait[1], gait[2], hop[0], hop[1], variable, twice};
}

static Sketch start_sketch(const GenerateRequest *request, int attempt) {
  Sketch sketch = {
      .draft = platformer_draft_create(),
      .random = random_seeded(request->seed, (uint64_t)attempt << 8 | (uint64_t)request->style),
  };
  Movement *movement = &sketch.draft->level.movement;
  *movement = random_movement(&sketch.random);
  platformer_read_settings(request->settings, sketch.draft);
  int quarters = movement->double_jump ? 6 : 4; /* a second jump is counted at half its worth */
  int flight = 2 * movement->jump / movement->gravity * top_speed(movement);
  sketch.rise = within(rise_from(movement, movement->jump) / TILE * quarters / 4, 1, RISE_LIMIT);
  sketch.leap = within(flight / TILE * quarters / 4, 1, LEAP_LIMIT);
  return sketch;
}

bool platformer_generate(const GenerateRequest *request, Text *out, Error *error) {
  bool proved = false;
  for (int attempt = 0; attempt < SKETCH_TRIES && !proved && json_ok(request->settings);
       attempt++) {
    Sketch sketch = start_sketch(request, attempt);
    sketchers[request->style](&sketch);
    platformer_read_settings(request->settings, sketch.draft);
    PlatformerMap *map = platformer_build_map(sketch.draft, error);
    if (map) {
      proved = platformer_prove(map, PROOF_WORK);
      platformer_free_map(map);
      error_set(error, "no level of this style could be solved with these settings");
    }
    if (proved) {
      char *comment = alloc_format("style %s, seed %llu", platformer_styles[request->style].name,
                                   (unsigned long long)request->seed);
      platformer_write_draft(sketch.draft, comment, out);
      free(comment);
    }
    platformer_draft_free(sketch.draft);
  }
  return proved;
}
