#include "server/games/garden/camera.h"

#include "common/base/alloc.h"

/* In pixels. */
static const double tile_radius = 19.5;
static const double stroke_width = 2.2;

/* In grey levels. */
enum { TABLE_GREY = 45, TABLE_NOISE = 5 };

typedef struct Lighting {
  double face, contrast, noise; /* grey levels; the noise is a standard deviation */
  Vec slant;                    /* levels a pixel */
  Pixel slip;
} Lighting;

static Vec from_centre(int x, int y) {
  return (Vec){x + 0.5 - GARDEN_PATCH / 2.0, y + 0.5 - GARDEN_PATCH / 2.0};
}

static void add_ink(float ink[GARDEN_PATCH][GARDEN_PATCH], Stroke stroke) {
  Vec from = vec_scale(glyph_point(stroke.from), GLYPH_STEP);
  Vec to = vec_scale(glyph_point(stroke.to), GLYPH_STEP);
  for (int y = 0; y < GARDEN_PATCH; y++) {
    for (int x = 0; x < GARDEN_PATCH; x++) {
      double distance =
          vec_distance(from_centre(x, y), segment_nearest(from, to, from_centre(x, y)));
      ink[y][x] = (float)clamp(stroke_width / 2 + 0.5 - distance, ink[y][x], 1);
    }
  }
}

Camera *camera_create(uint64_t seed) {
  Camera *camera = NEW(Camera, 1);
  camera->random = random_seeded(seed, 0);
  alphabet_invent(&camera->random, camera->glyphs, GARDEN_KINDS);
  for (int kind = 0; kind < GARDEN_KINDS; kind++)
    for (int number = 0; number < GLYPH_STROKES; number++)
      if (camera->glyphs[kind] >> number & 1)
        add_ink(camera->ink[kind], glyph_stroke(number));
  return camera;
}

/* The sum of four random bytes is near enough to normal, and far cheaper. */
static uint8_t noisy(Random *random, double grey, double noise) {
  const double mean = 510;
  const double deviation = 147.8;
  uint64_t bits = random_next(random);
  int sum = (int)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255));
  return (uint8_t)clamp(grey + (sum - mean) * (noise * (1 / deviation)), 0, UINT8_MAX);
}

static void paint_table(Random *random, uint8_t *pixels, size_t count) {
  for (size_t i = 0; i < count; i++)
    pixels[i] = noisy(random, TABLE_GREY, TABLE_NOISE);
}

static Lighting choose_lighting(Random *random, int slip) {
  Lighting lighting;
  lighting.face = random_uniform(random, 95, 175);
  lighting.contrast = random_uniform(random, 45, 80);
  lighting.contrast *= random_between(random, 0, 1) ? 1 : -1;
  lighting.noise = random_uniform(random, 2, 8);
  lighting.slant.x = random_uniform(random, -1.2, 1.2);
  lighting.slant.y = random_uniform(random, -1.2, 1.2);
  lighting.slip.x = random_between(random, -slip, slip);
  lighting.slip.y = random_between(random, -slip, slip);
  return lighting;
}

static int within_patch(int coordinate) {
  return coordinate < 0 ? 0 : coordinate >= GARDEN_PATCH ? GARDEN_PATCH - 1 : coordinate;
}

static void paint_tile(Camera *camera, GardenKind kind, int slip, uint8_t *corner, int stride) {
  Lighting lighting = choose_lighting(&camera->random, slip);
  for (int y = 0; y < GARDEN_PATCH; y++) {
    for (int x = 0; x < GARDEN_PATCH; x++) {
      Vec offset = from_centre(x, y);
      if (vec_dot(offset, offset) > tile_radius * tile_radius)
        continue;
      double ink =
          camera->ink[kind][within_patch(y - lighting.slip.y)][within_patch(x - lighting.slip.x)];
      double grey = lighting.face + vec_dot(lighting.slant, offset) + lighting.contrast * ink;
      corner[y * stride + x] = noisy(&camera->random, grey, lighting.noise);
    }
  }
}

void camera_shoot_board(Camera *camera, const Board *board) {
  uint8_t *pixels = (uint8_t *)camera->picture;
  paint_table(&camera->random, pixels, sizeof camera->picture);
  BoardText text = garden_text(board);
  for (int cell = 0; cell < GARDEN_CELLS; cell++) {
    Pixel corner = garden_patch_corner(cell);
    if (text.cells[cell] != GARDEN_EMPTY)
      paint_tile(camera, garden_kind(text.cells[cell]), GARDEN_SLIP,
                 pixels + corner.y * GARDEN_PICTURE_WIDTH + corner.x, GARDEN_PICTURE_WIDTH);
  }
}

void camera_shoot_sample(Camera *camera, GardenKind kind,
                         uint8_t pixels[GARDEN_PATCH][GARDEN_PATCH]) {
  paint_table(&camera->random, (uint8_t *)pixels, (size_t)GARDEN_PATCH * GARDEN_PATCH);
  paint_tile(camera, kind, 0, (uint8_t *)pixels, GARDEN_PATCH);
}
