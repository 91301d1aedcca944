/* How Martians drive under the task rules: each "ai" picks a goal, and all steer round what lies
 * in the way. */
#pragma once

#include "server/games/rover/rules.h"

enum { MARTIAN_AI_THINK_MS = 100 };

RoverControls martian_ai_think(RoverWorld *world, const RoverMap *map, const RoverEnemy *enemy,
                               const RoverBody *body, double *wander);
