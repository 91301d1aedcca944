#include "client/bots/rover/champion/niches.h"

#include "common/base/geometry.h"

#include <string.h>

/* The nearer a node is to a better one, the less likely is its value to mislead. So its rank is how
 * far it trails the best, plus a little, and shrinks for each size of niche in which it leads. The
 * sizes start at these metres, and double. */
static const float LEAST_TRAIL_S = 0.05F, LEADER_SHARE = 0.35F, FINEST_NICHE = 0.15F;
enum { SIZES = 7, SLOTS_PER_ENTRY = 4 };
static const float ORIGIN =
    1e4F; /* in niches: whole numbers are cut towards 0, so keep clear of it */

static uint32_t niche_hash(LaneMask niche) {
  uint64_t halves[2];
  memcpy(halves, &niche, sizeof halves);
  uint64_t hash = halves[0] * 0x9e3779b97f4a7c15U;
  return (uint32_t)(((hash ^ hash >> 32) + halves[1]) * 0xd6e8feb86659fd93U >> 32);
}

/* Leaves the best entry of each niche among the first `count` leaders, and gives their number.
 * Niches whose hashes collide count as one. */
static size_t keep_leaders(Niches *niches, size_t count, float per_metre, Lanes shift) {
  size_t slot_count = count * SLOTS_PER_ENTRY;
  memset(niches->slots, 0, slot_count * sizeof *niches->slots);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    int index = niches->leaders[i];
    const NicheEntry *entry = &niches->entries[index];
    LaneMask niche = __builtin_convertvector(
        lanes_clamp(entry->place * per_metre + shift, -1e9F, 1e9F), LaneMask);
    int *slot = &niches->slots[niche_hash(niche) * slot_count >> 32];
    if (!*slot) {
      niches->leaders[kept] = index;
      *slot = (int)++kept;
    } else if (entry->value < niches->entries[niches->leaders[*slot - 1]].value) {
      niches->leaders[*slot - 1] = index;
    }
  }
  return kept;
}

/* Hoare's selection: afterwards the first `wanted` entries are those of the lowest rank. */
static void partition(NicheEntry *entries, int count, int wanted) {
  for (int low = 0, high = count - 1; low < high;) {
    float pivot = entries[wanted].rank;
    int i = low;
    int j = high;
    while (i <= j) {
      while (entries[i].rank < pivot)
        i++;
      while (entries[j].rank > pivot)
        j--;
      if (i <= j) {
        NicheEntry swapped = entries[i];
        entries[i++] = entries[j];
        entries[j--] = swapped;
      }
    }
    low = j < wanted ? i : low;
    high = i > wanted ? j : high;
  }
}

int niches_select(Niches *niches, int wanted, Random *random) {
  size_t count = niches->count;
  if (count <= (size_t)wanted)
    return (int)count;
  RESERVE(niches->slots, niches->slot_capacity, count * SLOTS_PER_ENTRY);
  RESERVE(niches->leaders, niches->leader_capacity, count);
  float best = INFINITY;
  for (size_t i = 0; i < count; i++)
    best = (float)lesser(best, niches->entries[i].value);
  for (size_t i = 0; i < count; i++) {
    niches->entries[i].rank = niches->entries[i].value - best + LEAST_TRAIL_S;
    niches->leaders[i] = (int)i;
  }
  float per_metre = 1 / FINEST_NICHE;
  for (int size = 0; size < SIZES; size++, per_metre /= 2) {
    Lanes shift;
    for (int i = 0; i < LANE_COUNT; i++)
      shift[i] = ORIGIN + (float)random_uniform(random, 0, 1);
    count = keep_leaders(niches, count, per_metre, shift);
    for (size_t i = 0; i < count; i++)
      niches->entries[niches->leaders[i]].rank *= LEADER_SHARE;
  }
  partition(niches->entries, (int)niches->count, wanted);
  return wanted;
}

void niches_free(Niches *niches) {
  free(niches->entries);
  free(niches->slots);
  free(niches->leaders);
}
