/* Draws the champion's plan for the viewer:
 *
 *   Heat map                  the distance home; clear where it is blocked or out of date
 *   Green line, or amber      the plan; amber where it slows
 *   Faint green line          the shortest way on from the plan's end
 *   Red lines                 chasers, as they would answer the plan
 *   Red circles               where Martians may be in the next two seconds */
#pragma once

#include "client/bots/rover/champion/rollout.h"
#include "client/runtime/strategy.h"

void drawing_draw_field(Link *link, const DistanceField *distances);

/* The plan, the way on from its end, and the Martians' forecasts. */
void drawing_draw_plan(Link *link, const Problem *problem, const Plan *plan);
