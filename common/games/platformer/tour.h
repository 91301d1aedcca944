/* A short order in which to visit stops, where the way there and the way back differ. */
#pragma once

/* `costs[from * (count + 1) + to]` for `count` stops, with one more row for the start and one more
 * column for the finish. Fills `order` with the stops' numbers. */
void platformer_plan_tour(const int *costs, int count, int *order);
