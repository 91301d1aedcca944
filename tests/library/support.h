/* A world and the referee side by side: the referee's messages feed a model for each seat. */
#pragma once

#include "common/base/random.h"
#include "server/library/syrtis.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

enum { OBSERVATION_ROOM = 512, ACTION_ROOM = SYRTIS_SEAT_LIMIT * SYRTIS_ACTION_LIMIT };

typedef struct Twins {
  const SyrtisGame *game;
  SyrtisWorld *world;
  Map map;
  Trial *trial;
  SyrtisModel *models[SYRTIS_SEAT_LIMIT];
} Twins;

void twins_start(Twins *twins, const char *map, const char *rules, uint64_t seed);
/* False once the episode is over. */
bool twins_step(Twins *twins, const double *actions);
void twins_free(Twins *twins);

/* Feeds the model what the seat was sent since the last call. */
void hear(Trial *trial, int seat, SyrtisModel *model);

/* Mostly keeps each of `count` actions as it is, so that a vehicle gets somewhere. */
void vary_actions(const SyrtisGame *game, Random *random, double *actions, int count);

size_t name_index(SyrtisNames names, const char *name);
