#include "common/games/platformer/tour.h"

#include "common/base/alloc.h"

#include <string.h>

enum { STRETCH_LIMIT = 8, SHAKE_LIMIT = 60, SHAKE_WORK = 20000, TRIES_A_WORK_UNIT = 10 };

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

/* Moves short stretches elsewhere if that helps. None is turned round: drops are one-way. */
static bool improve_from(Tour *tour, int first, int64_t *work_left) {
  bool improved = false;
  int tries = 0;
  for (int middle = first + 1; middle < tour->count; middle++) {
    int last_end = middle - first <= STRETCH_LIMIT ? tour->count : middle + STRETCH_LIMIT;
    for (int end = middle + 1; end <= last_end && end <= tour->count; end++, tries++) {
      if (exchange_pays(tour, first, middle, end)) {
        exchange(tour, first, middle, end);
        improved = true;
      }
    }
  }
  *work_left -= tries / TRIES_A_WORK_UNIT;
  return improved;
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

void platformer_tour_start(TourSearch *search, const int *costs, int count, int *order) {
  int *old_order = search->trial.order;
  *search =
      (TourSearch){.trial = {costs, count, NEW(int, count + 1)}, .random = random_seeded(0, 0)};
  search->best = (Tour){.costs = costs, .count = count};
  search->best.order = order;
  take_nearest_first(&search->trial);
  free(old_order);
}

/* Keeps the trial if it is the best, and starts another. False if there have been enough. */
static bool next_round(TourSearch *search) {
  Tour *best = &search->best, *trial = &search->trial;
  int count = best->count;
  size_t size = (size_t)count * sizeof *best->order;
  if (!search->round || length(trial) < length(best))
    memcpy(best->order, trial->order, size);
  if (count < 3 || search->round >= SHAKE_LIMIT || search->round * count * count >= SHAKE_WORK)
    return false;
  search->round++;
  memcpy(trial->order, best->order, size);
  int first = random_between(&search->random, 0, count - 2);
  reverse(trial->order, first, random_between(&search->random, first + 2, count));
  return true;
}

bool platformer_tour_work(TourSearch *search, int64_t *work_left) {
  while (*work_left > 0) {
    if (search->place < search->trial.count) {
      search->improved |= improve_from(&search->trial, search->place++, work_left);
      continue;
    }
    if (!search->improved && !next_round(search))
      return true;
    search->place = 0;
    search->improved = false;
  }
  return false;
}
