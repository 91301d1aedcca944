/* A season's final. Each round has a map and a seed of its own. With one seat all bots play it;
 * with two they are paired off as in a round robin, and each pair plays it from both seats. The
 * secret seed fixes all of that, so a final that was cut short goes on where it stopped. */
#pragma once

#include "server/contest/season/fixtures.h"

typedef struct Final {
  Store *store;
  MapPool *maps;
  uint64_t secret;
  Player **players; /* owned; the players are borrowed */
  size_t count;
  int64_t *pairings; /* owned: the rounds of a round robin, in the order in which they are played */
  int64_t round, rounds; /* the next to be planned, and all */
} Final;

/* Set all up to `count` first. Fails if it was begun with other maps. */
bool final_begin(Final *final, int64_t least_rounds, Error *error);

/* Adds the unplayed trials of the next round that has any, if there is one. */
bool final_plan_round(Final *final, Fixtures *fixtures, Error *error);
