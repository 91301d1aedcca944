#include "common/games/platformer/tour.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

#include <stdbool.h>
#include <string.h>

enum { STRETCH_LIMIT = 8, SHAKE_LIMIT = 60, SHAKE_WORK = 20000 };

typedef struct Tour {
  const int *costs;
  int count;
  int *order;
} Tour;

/* From the stop at one place of the order to that at another. -1 and `count` are the ends. */
static int64_t hop(const Tour *tour, int from, int to) {
  return tour->costs[(from < 0 ? tour->count : tour->order[from]) * (tour->count + 1) +
                     (to == tour->count ? to : tour->order[to])];
}

static int64_t length(const Tour *tour) {
  int64_t sum = 0;
  for (int place = 0; place <= tour->count; place++)
    sum += hop(tour, place - 1, place);
  return sum;
}

static void reverse(int *order, int first, int end) {
  for (end--; first < end; first++, end--) {
    int stop = order[first];
    order[first] = order[end];
    order[end] = stop;
  }
}

/* Swaps the stretches [first, middle) and [middle, end). */
static void exchange(Tour *tour, int first, int middle, int end) {
  reverse(tour->order, first, middle);
  reverse(tour->order, middle, end);
  reverse(tour->order, first, end);
}

static bool exchange_pays(const Tour *tour, int first, int middle, int end) {
  return hop(tour, first - 1, middle) + hop(tour, end - 1, first) + hop(tour, middle - 1, end) <
         hop(tour, first - 1, first) + hop(tour, middle - 1, middle) + hop(tour, end - 1, end);
}

/* Moves short stretches elsewhere while that helps. None is turned round: drops are one-way. */
static void improve(Tour *tour) {
  for (bool improved = true; improved;) {
    improved = false;
    for (int first = 0; first < tour->count; first++) {
      for (int middle = first + 1; middle < tour->count; middle++) {
        int last_end = middle - first <= STRETCH_LIMIT ? tour->count : middle + STRETCH_LIMIT;
        for (int end = middle + 1; end <= last_end && end <= tour->count; end++) {
          if (exchange_pays(tour, first, middle, end)) {
            exchange(tour, first, middle, end);
            improved = true;
          }
        }
      }
    }
  }
}

static void take_nearest_first(Tour *tour) {
  for (int place = 0; place < tour->count; place++)
    tour->order[place] = place;
  for (int place = 0; place < tour->count; place++) {
    int nearest = place;
    for (int other = place + 1; other < tour->count; other++)
      if (hop(tour, place - 1, other) < hop(tour, place - 1, nearest))
        nearest = other;
    reverse(tour->order, place, nearest + 1);
  }
}

void platformer_plan_tour(const int *costs, int count, int *order) {
  Tour best = {costs, count, order};
  take_nearest_first(&best);
  improve(&best);
  if (count < 3)
    return;
  Tour shaken = {costs, count, NEW(int, count)};
  size_t size = (size_t)count * sizeof *order;
  Random random = random_seeded(0, 0);
  for (int shake = 0; shake < SHAKE_LIMIT && shake * count * count < SHAKE_WORK; shake++) {
    memcpy(shaken.order, order, size);
    int first = random_between(&random, 0, count - 2);
    reverse(shaken.order, first, random_between(&random, first + 2, count));
    improve(&shaken);
    if (length(&shaken) < length(&best))
      memcpy(order, shaken.order, size);
  }
  free(shaken.order);
}
