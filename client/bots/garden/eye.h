/* Reads a board from its picture. Edge detection takes the lighting out of each cell, and the
 * sample with the highest peak signal-to-noise ratio against it names the tile. */
#pragma once

#include "common/games/garden/picture.h"

/* The side of the square, in the middle of a tile, that holds its symbol. */
enum { EYE_WINDOW = 24, EYE_WINDOW_SIZE = EYE_WINDOW * EYE_WINDOW };

/* Edge strengths, brought to a fixed mean and variance. */
typedef struct Edges {
  int16_t levels[EYE_WINDOW_SIZE];
} Edges;

/* {0} has seen no sample. */
typedef struct Eye {
  Edges samples[GARDEN_KINDS];
  bool known[GARDEN_KINDS];
} Eye;

/* Take what follows an `S` and a `P`. */
bool eye_learn(Eye *eye, Span tokens, Error *error);
bool eye_read(const Eye *eye, Span tokens, BoardText *board, Error *error);
