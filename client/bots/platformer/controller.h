/* The lower layer of `grid`: picks the keys for each frame that take the body along one edge. It
 * runs ahead of the game on the shared physics, so that its keys can be sent in good time. */
#pragma once

#include "client/bots/platformer/graph.h"
#include "common/games/platformer/route.h"

/* Takes `at` along the edge, or to the end of the run if that is won on the way, and adds the keys
 * to `route`. Waits first where something that moves calls for it. False, with nothing changed, if
 * it cannot be done. */
bool platformer_take_edge(const Level *level, Edge edge, Attempt *at, Route *route);

/* Whether the body survives that many frames with no key held. */
bool platformer_can_wait(const Level *level, Attempt at, int frames);
