/* The rover game's scene. */
#pragma once

#include "server/games/scene/scene.h"

/* Game.draw_backdrop and Game.draw_frame. */
void rover_draw_backdrop(const void *map, Scene *scene);
void rover_draw_frame(const void *context, Scene *scene);
