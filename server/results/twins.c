#include "server/results/twins.h"

#include "common/base/hash_map.h"
#include "common/base/random.h"

#include <stdlib.h>
#include <zlib.h>

int64_t twins_crc(Span runs_json) {
  return (int64_t)crc32_z(0, (const Bytef *)runs_json.data, runs_json.length);
}

uint64_t twins_hash(int64_t map, int64_t seed, int seat, int64_t runs_crc) {
  uint64_t runs = (uint64_t)runs_crc * SEAT_LIMIT + (uint64_t)seat;
  return random_seeded(random_seeded((uint64_t)seed, (uint64_t)map).state, runs).state;
}

void twins_link(Standings *standings) {
  HashMap latest = {0}; /* the place, from 1, of the last entry with each hash */
  for (size_t i = 0; i < standings->count; i++) {
    Standing *each = &standings->entries[i];
    if (each->faults == each->played || each->played < each->planned)
      continue;
    uint64_t *place = hash_map_at(&latest, each->results_hash);
    if (*place) {
      Standing *before = &standings->entries[*place - 1];
      each->twin = before->twin ? before->twin : before;
      before->twin = each;
    }
    *place = i + 1;
  }
  free(latest.entries);
}
