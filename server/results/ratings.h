/* Bradley-Terry ratings on Elo's scale. They are fitted to all games at once, so the order of the
 * games does not matter. A draw is half a win. Each player has a normal prior of deviation 400. The
 * interval is that of its distance from the field's average, and allows for a field that is wider
 * or narrower than the prior. */
#pragma once

#include "server/results/tally.h"

#include <math.h>

enum { MEAN_RATING = 1500, PRIOR_DEVIATION = 400 };

/* A lead of this many points gives odds of e to 1. */
#define POINTS_PER_LOGIT (400 / M_LN10)
/* Deviations to each side, for 95 %. It allows for their being estimated from samples. */
#define INTERVAL_DEVIATIONS 2.04

typedef struct Rating {
  double rating;
  double deviation;       /* of its distance from the field's mean */
  double local_deviation; /* if its opponents' ratings were known: what its own games can reduce */
} Rating;

#define UNRATED ((Rating){MEAN_RATING, PRIOR_DEVIATION, PRIOR_DEVIATION})

static inline double rating_low(const Rating *rating) {
  return rating->rating - INTERVAL_DEVIATIONS * rating->deviation;
}

static inline double rating_high(const Rating *rating) {
  return rating->rating + INTERVAL_DEVIATIONS * rating->deviation;
}

static inline double rating_win_chance(double lead) {
  return 1 / (1 + exp(-lead / POINTS_PER_LOGIT));
}

/* Rates the players below `players`. Those `in_field` that have played average MEAN_RATING. It
 * touches nothing but its arguments, so any thread may call it. */
void ratings_fit(const Meeting *meetings, size_t count, const bool *in_field, size_t players,
                 Rating *ratings);
