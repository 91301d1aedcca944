#include "server/results/tally.h"

#include "common/base/alloc.h"

static uint64_t pair_key(int64_t one, int64_t other) {
  return (uint64_t)(one < other ? one << 32 | other : other << 32 | one);
}

void tally_add(Tally *tally, PlayerScore one, PlayerScore other, double weight) {
  if (one.player == other.player)
    return;
  PlayerScore first = one.player < other.player ? one : other;
  PlayerScore second = one.player < other.player ? other : one;
  uint64_t *place = hash_map_at(&tally->places, pair_key(one.player, other.player));
  if (!*place) {
    RESERVE(tally->meetings, tally->capacity, tally->count + 1);
    tally->meetings[tally->count++] =
        (Meeting){.first = (uint32_t)first.player, .second = (uint32_t)second.player};
    *place = tally->count;
  }
  Meeting *meeting = &tally->meetings[*place - 1];
  float *count = first.score < second.score   ? &meeting->wins
                 : first.score > second.score ? &meeting->losses
                                              : &meeting->draws;
  *count += (float)weight;
}

/* Among n equals, a player's wins vary (n + 1) / 3 times as much as in independent games. */
void tally_add_heat(Tally *tally, const PlayerScore *scores, size_t count) {
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < i; k++)
      tally_add(tally, scores[i], scores[k], 3 / ((double)count + 1));
}

Meeting tally_record(const Tally *tally, int64_t one, int64_t other) {
  if (!hash_map_has(&tally->places, pair_key(one, other)))
    return (Meeting){0};
  Meeting met = tally->meetings[hash_map_find(&tally->places, pair_key(one, other))->value - 1];
  return one < other ? met : (Meeting){met.second, met.first, met.losses, met.draws, met.wins};
}

void tally_free(Tally *tally) {
  free(tally->meetings);
  free(tally->places.entries);
  *tally = (Tally){0};
}
