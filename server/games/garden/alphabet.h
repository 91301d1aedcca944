/* A made-up alphabet. Each glyph is 3 to 9 strokes between sixteen points, connected and never
 * crossing, out of 38 that there could be. */
#pragma once

#include "common/base/geometry.h"
#include "common/base/random.h"

enum { GLYPH_STROKES = 38, GLYPH_LEAST_STROKES = 3, GLYPH_MOST_STROKES = 9 };

/* Points are numbered row by row on a grid of four by four. */
typedef struct Stroke {
  int from, to;
} Stroke;

Stroke glyph_stroke(int number);

/* From the glyph's centre, in steps of the grid, with y down. */
Vec glyph_point(int point);

/* A bit for each stroke. */
typedef uint64_t Glyph;

/* Any two of them differ in three strokes or more. */
void alphabet_invent(Random *random, Glyph *glyphs, int count);
