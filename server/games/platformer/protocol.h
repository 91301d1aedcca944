/* The platformer on the wire: turns commands and plans into keys, and observations into messages.
 */
#pragma once

#include "server/games/platformer/world.h"

typedef struct PlatformerPlay {
  const PlatformerMap *map;
  Table *table;
  int run;
  PlatformerWorld world;
  Keys held;             /* by key commands */
  Keys tapped;           /* pressed in this poll: they count for a frame even if already released */
  Route plan, next_plan; /* for this run and the next */
  Route incoming;
} PlatformerPlay;

void *platformer_open(const void *map, const Rules *rules, uint64_t seed, Table *table);
void platformer_close(void *context);
void platformer_start_run(void *context, int run);
int64_t platformer_play_step(void *context);
