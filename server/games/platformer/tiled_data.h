/* The tile numbers of a Tiled layer or chunk, however they are stored. */
#pragma once

#include "server/support/json.h"

/* `data` is a list, or base 64 packed as the layer's "compression" says. Fills `count` numbers,
 * without their flags of flipping, or notes an error. */
void platformer_read_tiled_data(Json layer, Json data, uint32_t *numbers, size_t count);

enum { TILED_NUMBER_MASK = 0x0fffffff };
