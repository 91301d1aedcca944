/* The platformer's bots. Both measure the hidden constants first (experiments,
 * common/models/platformer/), and send their plans through executor. `grid` plans from tile to
 * tile: see grid.c.
 *
 * The champion tries keys frame by frame on a copy of the physics. The fastest route is a shortest
 * path through the body's states: its position, speed and stance. There are too many to search
 * while the clock runs, so it sets off on a rough route, and looks for better ones on the way.
 *
 *   1. Estimate each tile's distance from the goal       common/games/platformer/distance_map
 *   2. Order the coins, each with its own distances      common/games/platformer/tour
 *   3. Find some route by greedy search, and send it     common/games/platformer/greedy_search
 *   4. Find faster routes by ever wider beam searches    beam
 *   5. Run 1 to 4 in slices, each within its budget      search
 *   6. Choose what to search for at each `T`             champion
 *
 * The order of the coins is improved by moving stretches of it about, and changed if the greedy
 * search finds that a coin is a trap. The route is the fastest for that order only. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy platformer_champion;
extern const Strategy platformer_grid;
