/* Chooses the game that tells most about the order of a field. A bot that has not played goes
 * first. After that, games go to uncertain bots in crowded places, against near rivals. A bot is
 * settled after 20 trials if it is clearly apart from both neighbours, or once its own games fix
 * its rating to about 30 points either way, and always after 1,000 trials. */
#pragma once

#include "common/base/random.h"
#include "server/results/ratings.h"

enum {
  LEAST_GAMES = 20,
  MOST_GAMES = 1000,
  /* Bots that are still level when their local deviations are this small are left level. */
  SETTLED_DEVIATION = 15,
};

typedef struct Candidate {
  void *tag; /* the caller's */
  double rating, variance;
  int64_t games;
  double crowding; /* how many rivals it could be mistaken for; the matchmaker's own */
} Candidate;

static inline Candidate candidate_of(void *tag, const Rating *rating, int64_t games) {
  return (Candidate){tag, rating->rating, rating->local_deviation * rating->local_deviation, games,
                     0};
}

/* Sorts a field that has new ratings. */
void matchmaker_prepare(Candidate *field, size_t count);

/* False once the order is settled. Otherwise it gives two tags, in the order of their seats, and
 * counts their game as played, so that the next choice goes elsewhere. */
bool matchmaker_choose(Candidate *field, size_t count, Random *random, void *pair[2]);
