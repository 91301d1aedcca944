/* What a race looks like. */
#pragma once

#include "server/games/scene/scene.h"

void rally_draw_backdrop(const void *map, Scene *scene);
void rally_draw_frame(const void *context, Scene *scene);
