/* A short order in which to visit stops, where the way there and the way back differ. */
#pragma once

#include "common/base/random.h"

#include <stdbool.h>

typedef struct Tour {
  const int *costs;
  int count;
  int *order;
} Tour;

/* Improves an order as far as it can, then shakes the best one and tries again. */
typedef struct TourSearch {
  Tour best, trial; /* release `trial.order` with free() */
  Random random;
  int round;
  int place;     /* of the trial, from which stretches are moved next */
  bool improved; /* in this pass over the trial */
} TourSearch;

/* `costs[from * (count + 1) + to]` for `count` stops, with one more row for the start and one more
 * column for the finish. `search` is zeroed or was used before. */
void platformer_tour_start(TourSearch *search, const int *costs, int count, int *order);

/* Takes its work, in frames of physics, from `work_left`, and stops when that is used up. True once
 * `order` holds the stops' numbers. */
bool platformer_tour_work(TourSearch *search, int64_t *work_left);
