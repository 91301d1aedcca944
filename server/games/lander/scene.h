/* What the lander looks like. */
#pragma once

#include "server/games/lander/protocol.h"

void lander_draw_backdrop(const void *map, Scene *scene);
void lander_draw_frame(const void *world, Scene *scene);
void lander_draw_instruments(const LanderFlight *flight, Scene *scene);

/* The rocket is a point to the rules. It is drawn this tall, standing on that point, and other
 * marks are sized by it. */
double lander_drawn_size(const LanderMission *mission);
