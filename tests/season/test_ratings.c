#include "server/contest/season/round_robin.h"
#include "server/support/timestamp.h"
#include "tests/season/simulation.h"
#include "tests/support/test.h"

enum { PLAYERS = 12 };

static void fit(const Tally *tally, size_t players, Rating *ratings) {
  bool in_field[PLAYERS];
  memset(in_field, true, sizeof in_field);
  ratings_fit(tally->meetings, tally->count, in_field, players, ratings);
}

TEST(three_wins_in_four_are_191_points) {
  Tally tally = {0};
  tally_add(&tally, (PlayerScore){0, 0}, (PlayerScore){1, 2}, 2500);
  tally_add(&tally, (PlayerScore){1, 1}, (PlayerScore){0, 1}, 1000);
  tally_add(&tally, (PlayerScore){1, 0}, (PlayerScore){0, 2}, 500);
  Rating ratings[3];
  fit(&tally, 3, ratings);
  ck_assert_double_eq_tol(ratings[0].rating - ratings[1].rating, 400 * log10(3), 0.5);
  ck_assert_double_eq_tol(ratings[0].rating + ratings[1].rating, 2 * MEAN_RATING, 1e-6);
  /* Each is half of their gap from the mean. */
  double deviation = POINTS_PER_LOGIT / sqrt(4000 * 0.75 * 0.25) / 2;
  ck_assert_double_eq_tol(ratings[0].deviation, deviation, deviation / 100);
  ck_assert_double_eq(ratings[2].deviation, PRIOR_DEVIATION);
  ck_assert_double_eq(tally_record(&tally, 1, 0).losses, 2500);
  tally_free(&tally);
}

TEST(a_bot_that_never_loses_has_a_finite_rating) {
  Tally tally = {0};
  for (int i = 1; i < PLAYERS; i++)
    tally_add(&tally, (PlayerScore){i - 1, 0}, (PlayerScore){i, 1}, 1000);
  Rating ratings[PLAYERS];
  fit(&tally, PLAYERS, ratings);
  for (int i = 1; i < PLAYERS; i++) {
    ck_assert(isfinite(rating_high(&ratings[i - 1])));
    ck_assert_double_gt(ratings[i - 1].rating, ratings[i].rating + 400);
  }
  tally_free(&tally);
}

TEST_LOOP(the_order_of_games_does_not_matter, 10) {
  enum { GAMES = 200 };
  Random random = random_seeded((uint64_t)_i, 0);
  PlayerScore games[GAMES][2];
  for (int i = 0; i < 2 * GAMES; i++) {
    int player = random_between(&random, 0, PLAYERS - 1);
    games[i / 2][i % 2] = (PlayerScore){player, player + random_between(&random, 0, PLAYERS)};
  }
  Rating ratings[2][PLAYERS];
  for (int order = 0; order < 2; order++) {
    Tally tally = {0};
    random_shuffle(&random, games, GAMES, sizeof *games);
    for (int i = 0; i < GAMES; i++)
      tally_add_heat(&tally, games[i], 2);
    fit(&tally, PLAYERS, ratings[order]);
    tally_free(&tally);
  }
  for (int i = 0; i < PLAYERS; i++) {
    ck_assert_double_eq_tol(ratings[0][i].rating, ratings[1][i].rating, 1e-4);
    ck_assert_double_eq_tol(ratings[0][i].deviation, ratings[1][i].deviation, 1e-4);
  }
}

TEST(chosen_games_find_the_order_sooner_than_elo_and_the_intervals_hold) {
  enum { SEASONS = 6, SPREAD = 400, K = 32 };
  int games = 0;
  int elo_games = 0;
  double coverage = 0;
  for (uint64_t seed = 0; seed < SEASONS; seed++) {
    Simulation season = simulation_begin(seed, SPREAD);
    Simulation elo = season;
    while (simulation_rank_correlation(&season) < 0.95)
      ck_assert(simulation_play_season(&season));
    while (simulation_rank_correlation(&elo) < 0.95)
      simulation_play_elo(&elo, K);
    games += season.games;
    elo_games += elo.games;
    coverage += simulation_coverage(&season) / SEASONS;
    tally_free(&season.tally);
  }
  ck_assert_double_lt(games, 0.7 * elo_games);
  ck_assert_double_gt(coverage, 0.88);
}

TEST(a_settled_field_idles_until_a_new_version_comes) {
  const Rating sure[] = {{1900, 40, 40}, {1500, 14, 14}, {1500, 14, 14}, UNRATED};
  Candidate field[COUNT_OF(sure)];
  for (size_t i = 0; i < COUNT_OF(sure); i++)
    field[i] = candidate_of((void *)&sure[i], &sure[i], i < 3 ? LEAST_GAMES : 0);
  Random random = {0};
  void *pair[2];
  matchmaker_prepare(field, 3);
  ck_assert(!matchmaker_choose(field, 3, &random, pair));
  matchmaker_prepare(field, 4);
  ck_assert(matchmaker_choose(field, 4, &random, pair));
  ck_assert((pair[0] == &sure[3]) != (pair[1] == &sure[3]));
  ck_assert(pair[0] != &sure[0] && pair[1] != &sure[0]);
}

TEST_LOOP(in_a_cycle_of_the_final_each_meets_each_once, PLAYERS - 1) {
  size_t players = (size_t)_i + 2;
  int met[PLAYERS][PLAYERS] = {0};
  for (int64_t round = 0; round < round_robin_cycle(players); round++) {
    for (size_t i = 0; i < players; i++) {
      size_t other = round_robin_opponent(players, round, i);
      ck_assert_uint_eq(round_robin_opponent(players, round, other), i);
      met[i][other]++;
    }
  }
  for (size_t i = 0; i < players * players; i++)
    ck_assert_int_eq(met[i / players][i % players], i / players != i % players || players % 2);
  ck_assert_int_eq(round_robin_rounds(players, 50) % round_robin_cycle(players), 0);
}

TEST(a_deadline_needs_a_real_date_and_a_zone) {
  const char *same[] = {"2027-03-01T18:00Z", "2027-03-01T19:00:00+01:00", "2027-03-01 12:30-0530"};
  const char *wrong[] = {"2027-03-01T18:00", "2027-03-01", "2027-02-30T18:00Z",
                         "2027-03-01T18:00Zx", ""};
  int64_t ms = 0;
  Error error;
  for (size_t i = 0; i < COUNT_OF(same); i++) {
    ck_assert(timestamp_parse(same[i], &ms, &error));
    ck_assert_int_eq(ms, INT64_C(1803924000000));
  }
  for (size_t i = 0; i < COUNT_OF(wrong); i++)
    ck_assert_msg(!timestamp_parse(wrong[i], &ms, &error), "%s", wrong[i]);
}
