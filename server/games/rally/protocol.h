/* Turns the seats' commands into controls, and the world into messages. */
#pragma once

#include "server/games/rally/incidents.h"
#include "server/games/rally/map.h"
#include "server/games/rally/world.h"

typedef struct RallyPlay {
  const RallyCourse *course;
  Table *table;
  uint64_t seed;
  RallyWorld world;
  int64_t prompt_ms; /* of the last `T` */
  RallyIncidents incidents;
} RallyPlay;

/* The members of Game. */
void *rally_open(const void *map, const Rules *rules, uint64_t seed, Table *table);
void rally_start_run(void *context, int run);
int64_t rally_play_step(void *context);
int64_t rally_quiet_until(const void *context, int64_t next_ms);
