#include "server/contest/season/final.h"

#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/contest/play_options.h"
#include "server/contest/season/round_robin.h"
#include "server/results/season_games.h"

#include <stdlib.h>

static int by_entry(const void *left, const void *right) {
  int64_t a = (*(Player *const *)left)->entry;
  int64_t b = (*(Player *const *)right)->entry;
  return (a > b) - (a < b);
}

static bool has_two_seats(const Final *final) {
  return final->maps->samples.maps[0]->facts.seats == 2;
}

/* Rounds in a row would join each bot only to its near neighbours in the circle. */
static void draw_pairings(Final *final, Random *random) {
  size_t cycle = (size_t)round_robin_cycle(final->count);
  final->pairings = NEW(int64_t, cycle);
  for (size_t i = 0; i < cycle; i++)
    final->pairings[i] = (int64_t)i;
  random_shuffle(random, final->pairings, cycle, sizeof(int64_t));
}

static Player *opponent_of(const Final *final, size_t index) {
  int64_t pairing = final->pairings[final->round % round_robin_cycle(final->count)];
  return final->players[round_robin_opponent(final->count, pairing, index)];
}

bool final_begin(Final *final, int64_t least_rounds, Error *error) {
  qsort((void *) final->players, final->count, sizeof(Player *), by_entry);
  Random random = {seed_from_secret(final->secret, NULL, UINT64_MAX)};
  random_shuffle(&random, (void *) final->players, final->count, sizeof(Player *));
  if (final->count)
    draw_pairings(final, &random);
  final->rounds =
      has_two_seats(final) ? round_robin_rounds(final->count, least_rounds) : least_rounds;
  Digest maps = digest_start();
  for (size_t i = 0; i < final->maps->samples.count; i++) {
    digest_add(&maps, span_of(final->maps->samples.maps[i]->name));
    digest_add(&maps, span_of(map_fingerprint(final->maps->samples.maps[i]).hex));
  }
  return store_agree(final->store, "the final's maps", digest_finish(&maps).hex, error) &&
         map_pool_enrol(final->maps, final->store, STAGE_FINAL, error);
}

static bool plan_heat(const Final *final, Fixtures *fixtures, Heat *heat, Error *error) {
  for (size_t i = 0; i < final->count; i++) {
    Player *first = final->players[i];
    Player *second = has_two_seats(final) ? opponent_of(final, i) : NULL;
    TrialKey key = heat_trial_key(heat, first, second);
    int64_t stored = 0;
    if (!season_find_trial(final->store, &key, &stored, error))
      return false;
    if (!stored && first != second)
      fixtures_add(fixtures, heat, first, second);
  }
  return true;
}

bool final_plan_round(Final *final, Fixtures *fixtures, Error *error) {
  bool ok = true;
  for (; ok && final->round < final->rounds && TAILQ_EMPTY(&fixtures->waiting); final->round++) {
    Heat *heat =
        fixtures_open_heat(PURPOSE_FINAL, final->maps, (uint64_t) final->round,
                           seed_from_secret(final->secret, NULL, (uint64_t) final->round), error);
    ok = heat && plan_heat(final, fixtures, heat, error);
    if (heat)
      fixtures_leave_heat(fixtures, heat);
  }
  return ok;
}
