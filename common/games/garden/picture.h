/* Where things are in a picture of the board, in pixels from its top left corner. */
#pragma once

#include "common/games/garden/board.h"

enum {
  GARDEN_PATCH = 40, /* the side of the square round a cell, and of a sample */
  GARDEN_ROW_PITCH = 35,
  GARDEN_PICTURE_WIDTH = GARDEN_ROWS * GARDEN_PATCH,
  GARDEN_PICTURE_HEIGHT = (GARDEN_ROWS - 1) * GARDEN_ROW_PITCH + GARDEN_PATCH,
  GARDEN_PICTURE_SIZE = GARDEN_PICTURE_WIDTH * GARDEN_PICTURE_HEIGHT,
  GARDEN_SLIP = 1, /* how far a tile's symbol may be off centre, along each axis */
};

typedef struct Pixel {
  int x, y;
} Pixel;

/* The top left corner of the square round a cell. */
static inline Pixel garden_patch_corner(int cell) {
  Hex hex = garden_hex(cell);
  return (Pixel){(GARDEN_ROWS / 2 + hex.east) * GARDEN_PATCH + hex.south * GARDEN_PATCH / 2,
                 (GARDEN_ROWS / 2 + hex.south) * GARDEN_ROW_PITCH};
}
