/* Scenes as SVG pictures. */
#pragma once

#include "server/games/map.h"

/* Appends a whole document: `backdrop`, which has the stage, under `frame`. */
void svg_render(const char *title, const Scene *backdrop, const Scene *frame, Text *out);

/* The map as its first run starts, with seed 1 and nothing dimmed. */
void svg_render_map(const Map *map, Text *out);
