/* Draws what the champion has in mind, for the viewer. */
#pragma once

#include "client/bots/rover/champion/fleet.h"
#include "client/runtime/strategy.h"

void thoughts_draw_field(Link *link, const Homing *homing);

/* The plan, the way on from its end, and the Martians' forecasts. */
void thoughts_draw_plan(Link *link, const Course *course, const Plan *plan);
