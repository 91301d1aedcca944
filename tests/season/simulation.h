/* Seasons between simulated teams whose true ratings are known, for tests and the benchmark. */
#pragma once

#include "common/base/alloc.h"
#include "server/contest/season/matchmaker.h"

enum { SIMULATED_TEAMS = 50, GAMES_PER_FIT = 10 };

typedef struct Simulation {
  Random random;
  double truth[SIMULATED_TEAMS]; /* their mean is MEAN_RATING */
  Rating ratings[SIMULATED_TEAMS];
  int64_t games_of[SIMULATED_TEAMS];
  Tally tally;
  int games;
} Simulation;

static inline Simulation simulation_begin(uint64_t seed, double spread) {
  Simulation run = {.random = random_seeded(seed, 0)};
  double mean = 0;
  for (int i = 0; i < SIMULATED_TEAMS; i++) {
    run.truth[i] = spread * random_normal(&run.random);
    run.ratings[i] = UNRATED;
    mean += run.truth[i] / SIMULATED_TEAMS;
  }
  for (int i = 0; i < SIMULATED_TEAMS; i++)
    run.truth[i] += MEAN_RATING - mean;
  return run;
}

static inline bool simulation_first_wins(Simulation *run, int64_t first, int64_t second) {
  run->games++;
  return random_uniform(&run->random, 0, 1) <
         rating_win_chance(run->truth[first] - run->truth[second]);
}

/* GAMES_PER_FIT games as a season chooses them, and a fit. False once it would idle. */
static inline bool simulation_play_season(Simulation *run) {
  Candidate field[SIMULATED_TEAMS];
  bool in_field[SIMULATED_TEAMS];
  for (int i = 0; i < SIMULATED_TEAMS; i++) {
    field[i] = candidate_of(&run->truth[i], &run->ratings[i], run->games_of[i]);
    in_field[i] = true;
  }
  matchmaker_prepare(field, SIMULATED_TEAMS);
  int played = 0;
  for (void *pair[2];
       played < GAMES_PER_FIT && matchmaker_choose(field, SIMULATED_TEAMS, &run->random, pair);
       played++) {
    int64_t first = (double *)pair[0] - run->truth;
    int64_t second = (double *)pair[1] - run->truth;
    bool won = simulation_first_wins(run, first, second);
    tally_add(&run->tally, (PlayerScore){first, !won}, (PlayerScore){second, won}, 1);
    run->games_of[first]++;
    run->games_of[second]++;
  }
  ratings_fit(run->tally.meetings, run->tally.count, in_field, SIMULATED_TEAMS, run->ratings);
  return played;
}

/* As many games between random pairs, rated by Elo's rule with the factor `k`. */
static inline void simulation_play_elo(Simulation *run, double k) {
  for (int i = 0; i < GAMES_PER_FIT; i++) {
    int first = random_between(&run->random, 0, SIMULATED_TEAMS - 1);
    int second = (first + random_between(&run->random, 1, SIMULATED_TEAMS - 1)) % SIMULATED_TEAMS;
    double expected = rating_win_chance(run->ratings[first].rating - run->ratings[second].rating);
    double change = k * (simulation_first_wins(run, first, second) - expected);
    run->ratings[first].rating += change;
    run->ratings[second].rating -= change;
  }
}

/* Spearman's, between the ratings and the truth. */
static inline double simulation_rank_correlation(const Simulation *run) {
  double sum = 0;
  for (int i = 0; i < SIMULATED_TEAMS; i++) {
    double error = 0;
    for (int k = 0; k < SIMULATED_TEAMS; k++) {
      double gap = run->ratings[k].rating - run->ratings[i].rating;
      error += (gap > 0 || (gap == 0 && k < i)) - (run->truth[k] > run->truth[i]);
    }
    sum += error * error;
  }
  return 1 - 6 * sum / (SIMULATED_TEAMS * (SIMULATED_TEAMS * SIMULATED_TEAMS - 1.0));
}

/* The share of the true ratings that lie within their intervals. */
static inline double simulation_coverage(const Simulation *run) {
  double inside = 0;
  for (int i = 0; i < SIMULATED_TEAMS; i++)
    inside += rating_low(&run->ratings[i]) <= run->truth[i] &&
              run->truth[i] <= rating_high(&run->ratings[i]);
  return inside / SIMULATED_TEAMS;
}
