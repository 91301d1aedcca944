#include "client/bots/rover/champion/selection.h"

#include "common/base/geometry.h"

#include <string.h>

/* The nearer a node is to a better one, the less likely is its value to mislead. So its rank is how
 * far it trails the best, plus a little, and shrinks for each size of bucket in which it leads. The
 * sizes start at these metres, and double. */
static const float LEAST_TRAIL_S = 0.05F, LEADER_SHARE = 0.35F, FINEST_BUCKET = 0.15F;
enum { SIZES = 7, SLOTS_PER_ENTRY = 4 };
/* In buckets. Conversion to whole numbers cuts towards 0, so the places keep clear of that. */
static const float ORIGIN = 1e4F;

static uint32_t bucket_hash(LaneMask bucket) {
  uint64_t halves[2];
  memcpy(halves, &bucket, sizeof halves);
  uint64_t hash = halves[0] * 0x9e3779b97f4a7c15U;
  return (uint32_t)(((hash ^ hash >> 32) + halves[1]) * 0xd6e8feb86659fd93U >> 32);
}

/* Leaves the best entry of each bucket among the first `count` leaders, and gives their number.
 * Buckets whose hashes collide count as one. */
static size_t keep_leaders(Selection *selection, size_t count, float per_metre, Lanes shift) {
  size_t slot_count = count * SLOTS_PER_ENTRY;
  memset(selection->slots, 0, slot_count * sizeof *selection->slots);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    int index = selection->leaders[i];
    const SelectionEntry *entry = &selection->entries[index];
    LaneMask bucket = __builtin_convertvector(
        lanes_clamp(entry->place * per_metre + shift, -1e9F, 1e9F), LaneMask);
    int *slot = &selection->slots[bucket_hash(bucket) * slot_count >> 32];
    if (!*slot) {
      selection->leaders[kept] = index;
      *slot = (int)++kept;
    } else if (entry->value < selection->entries[selection->leaders[*slot - 1]].value) {
      selection->leaders[*slot - 1] = index;
    }
  }
  return kept;
}

/* Hoare's selection: afterwards the first `wanted` entries are those of the lowest rank. */
static void partition(SelectionEntry *entries, int count, int wanted) {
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
        SelectionEntry swapped = entries[i];
        entries[i++] = entries[j];
        entries[j--] = swapped;
      }
    }
    low = j < wanted ? i : low;
    high = i > wanted ? j : high;
  }
}

int selection_choose(Selection *selection, int wanted, Random *random) {
  size_t count = selection->count;
  if (count <= (size_t)wanted)
    return (int)count;
  RESERVE(selection->slots, selection->slot_capacity, count * SLOTS_PER_ENTRY);
  RESERVE(selection->leaders, selection->leader_capacity, count);
  float best = INFINITY;
  for (size_t i = 0; i < count; i++)
    best = (float)lesser(best, selection->entries[i].value);
  for (size_t i = 0; i < count; i++) {
    selection->entries[i].rank = selection->entries[i].value - best + LEAST_TRAIL_S;
    selection->leaders[i] = (int)i;
  }
  float per_metre = 1 / FINEST_BUCKET;
  for (int size = 0; size < SIZES; size++, per_metre /= 2) {
    Lanes shift;
    for (int i = 0; i < LANE_COUNT; i++)
      shift[i] = ORIGIN + (float)random_uniform(random, 0, 1);
    count = keep_leaders(selection, count, per_metre, shift);
    for (size_t i = 0; i < count; i++)
      selection->entries[selection->leaders[i]].rank *= LEADER_SHARE;
  }
  partition(selection->entries, (int)selection->count, wanted);
  return wanted;
}

void selection_free(Selection *selection) {
  free(selection->entries);
  free(selection->slots);
  free(selection->leaders);
}
