/* Grey pictures of the board and of single tiles. Each tile gets its own brightness, slant of
 * light, contrast and noise, and its symbol may be darker or lighter than its face. */
#pragma once

#include "common/games/garden/picture.h"
#include "server/games/garden/alphabet.h"

enum { GLYPH_STEP = 6 /* pixels between the points of a glyph */ };

typedef struct Camera {
  Glyph glyphs[GARDEN_KINDS];
  float ink[GARDEN_KINDS][GARDEN_PATCH][GARDEN_PATCH]; /* how much of a pixel each covers */
  Random random;
  uint8_t picture[GARDEN_PICTURE_HEIGHT][GARDEN_PICTURE_WIDTH]; /* the last one of a board */
} Camera;

/* With a new alphabet for each seed. Release it with free(). */
Camera *camera_create(uint64_t seed);

void camera_shoot_board(Camera *camera, const Board *board);
void camera_shoot_sample(Camera *camera, GardenKind kind,
                         uint8_t pixels[GARDEN_PATCH][GARDEN_PATCH]);
