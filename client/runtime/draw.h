/* `D` messages: a bot's thoughts, drawn in the viewer in the game's units with y up. Each call
 * does nothing unless link->drawing is set. A colour is "rrggbb" or "rrggbbaa". docs/protocol.md
 * says how long each stays. */
#pragma once

#include "client/runtime/strategy.h"
#include "common/base/geometry.h"

void draw_line(Link *link, const char *colour, const Vec *points, size_t count);
void draw_circle(Link *link, const char *colour, Vec centre, double radius);

/* `values` holds rows from the bottom one up, with `low` the corner of its first cell: at most
 * 60,000 cells. Each goes out as one hex digit, 0 for the least value and f for the greatest; a
 * value that is not finite goes out as "." and is left clear. */
void draw_heat(Link *link, Vec low, double cell_size, size_t columns, size_t rows,
               const float *values);
