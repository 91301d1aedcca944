/* The platformer's picture: an astronaut among the rocks, at dusk on Mars. */
#pragma once

#include "server/games/scene/scene.h"

void platformer_draw_backdrop(const void *map, Scene *scene);
void platformer_draw_frame(const void *context, Scene *scene);

#define PLATFORMER_FIGURE(name, ...)                                                               \
  static const Vec name##_outline[] = {__VA_ARGS__};                                               \
  static const Figure name = {name##_outline, sizeof name##_outline / sizeof(Vec), 0}
