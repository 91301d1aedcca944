/* Reads a board from its picture. Edge detection takes the lighting out of each cell, and the
 * sample with the highest peak signal-to-noise ratio against it names the tile. */
#pragma once

#include "common/games/garden/picture.h"

/* The side of the square, in the middle of a tile, that holds its symbol. */
enum { SYMBOL_SIDE = 24, SYMBOL_PIXELS = SYMBOL_SIDE * SYMBOL_SIDE };

/* Edge strengths, brought to a fixed mean and variance. */
typedef struct Edges {
  int16_t levels[SYMBOL_PIXELS];
} Edges;

/* {0} has seen no sample. */
typedef struct TileReader {
  Edges samples[GARDEN_KINDS];
  bool known[GARDEN_KINDS];
} TileReader;

/* Take what follows an `S` and a `P`. */
bool tile_reader_learn(TileReader *reader, Span tokens, Error *error);
bool tile_reader_read(const TileReader *reader, Span tokens, BoardText *board, Error *error);
