#include "server/contest/season/matchmaker.h"

#include <stdlib.h>

/* In deviations of the gap between two neighbours. */
static const double clear_gap = 2.5;
/* Bots need not be transitive, so the choice among good opponents is partly left to chance. */
static const double least_luck = 0.6;

static int by_rating(const void *left, const void *right) {
  double a = ((const Candidate *)left)->rating;
  double b = ((const Candidate *)right)->rating;
  return (a < b) - (a > b);
}

/* An error in a rating moves a rank the further, the more densely the ratings lie there. */
void matchmaker_prepare(Candidate *field, size_t count) {
  qsort(field, count, sizeof *field, by_rating);
  for (Candidate *one = field; one < field + count; one++) {
    double sum = 0;
    for (const Candidate *other = field; other < field + count; other++) {
      double variance = one->variance + other->variance + POINTS_PER_LOGIT * POINTS_PER_LOGIT / 4;
      double gap = one->rating - other->rating;
      sum += fmax(0, 1 - gap * gap / (4 * variance)) / sqrt(variance);
    }
    one->crowding = sum;
  }
}

static bool are_apart(const Candidate *one, const Candidate *other) {
  return fabs(one->rating - other->rating) > clear_gap * sqrt(one->variance + other->variance);
}

static bool is_settled(const Candidate *field, size_t count, size_t index) {
  const Candidate *one = &field[index];
  if (one->games < LEAST_GAMES || one->games >= MOST_GAMES)
    return one->games >= MOST_GAMES;
  return one->variance < SETTLED_DEVIATION * SETTLED_DEVIATION ||
         ((!index || are_apart(one, one - 1)) && (index + 1 == count || are_apart(one, one + 1)));
}

static double need(const Candidate *one) {
  return one->crowding * one->crowding * one->variance * one->variance;
}

/* The share of the square of each one's variance that their game is expected to remove. */
static double yield(const Candidate *one, const Candidate *other) {
  double chance = rating_win_chance(one->rating - other->rating);
  double information = chance * (1 - chance) / (POINTS_PER_LOGIT * POINTS_PER_LOGIT);
  return information / (1 + information * (one->variance + other->variance));
}

bool matchmaker_choose(Candidate *field, size_t count, Random *random, void *pair[2]) {
  Candidate *first = NULL;
  for (size_t i = 0; count > 1 && i < count; i++) {
    /* A version that has not played goes before all others. */
    bool is_needier = !first || (!field[i].games != !first->games ? !field[i].games
                                                                  : need(&field[i]) > need(first));
    if (is_needier && !is_settled(field, count, i))
      first = &field[i];
  }
  if (!first)
    return false;
  Candidate *second = first == field ? field + 1 : field;
  double best = 0;
  for (Candidate *other = field; other < field + count; other++) {
    double gain =
        yield(first, other) * (need(first) + need(other)) * random_uniform(random, least_luck, 1);
    if (other != first && gain > best) {
      best = gain;
      second = other;
    }
  }
  double share = yield(first, second);
  int seat = random_between(random, 0, 1);
  Candidate *chosen[] = {first, second};
  for (int i = 0; i < 2; i++) {
    chosen[i]->variance *= 1 - share * chosen[i]->variance;
    chosen[i]->games++;
    pair[i ^ seat] = chosen[i]->tag;
  }
  return true;
}
