/* The tile numbers of a Tiled layer or chunk, however they are stored. */
#pragma once

#include "server/support/json.h"

/* `data` is a list, or text as the layer's "encoding" and "compression" say. Fills `count` numbers,
 * or notes an error. */
void tiled_read_data(Json layer, Json data, uint32_t *numbers, size_t count);

/* The top bits of a number say how the tile is flipped. */
#define TILED_FLIP_X 0x80000000U
#define TILED_FLIP_Y 0x40000000U
#define TILED_FLIP_DIAGONAL 0x20000000U
#define TILED_NUMBER_MASK 0x0fffffffU
