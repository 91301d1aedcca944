/* Who leads a contest. The same results give the same standings, in whatever order they were
 * stored. Nothing here holds a seed or a map's contents. */
#pragma once

#include "server/results/store.h"

/* The store's rule that makes it a contest in heats: the share that goes out after each map. */
#define CUT_RULE "cut"

/* Entries times maps. */
enum { STANDINGS_CELL_LIMIT = 10000000 };

typedef enum Measure {
  BY_SCORE, /* the sum of an entry's scores */
  BY_PLACE, /* the sum of its places on each map and seed, so that all maps weigh the same */
} Measure;

typedef struct MapScore {
  double score;
  int64_t played; /* trials */
} MapScore;

typedef struct Cause {
  char *outcome;
  int64_t runs;
} Cause;

typedef struct Standing {
  char *name;
  int64_t id;
  int rank;                  /* from 1; equal scores share one */
  int best_rank, worst_rank; /* its 95 % interval */
  /* In heats, that of the last one it reached. A missing trial counts as the worst score. */
  double score;
  double gap, margin; /* to the entry above, and its 95 % margin; NAN where there is none */
  size_t maps;        /* how many of the first maps it is to play: all, but in heats */
  MapScore *by_map;
  int64_t played, planned, faults, delayed; /* trials */
  int64_t runs, successes;
  Cause *causes; /* of failed runs, the commonest first */
  size_t cause_count, cause_capacity;
  char *fault; /* the reason for its first, or NULL */
} Standing;

typedef struct StandingsMap {
  char *name, *game;
  int64_t id;
  int seats;
  double worst_score;
  int64_t seeds;
} StandingsMap;

typedef struct Standings {
  Standing *entries; /* best first */
  size_t count;
  StandingsMap *maps;
  size_t map_count;
  Measure measure;
  double cut;      /* 0 in a league */
  int64_t missing; /* results that are planned but not stored */
  Text rules;      /* "clock: lockstep, latency: 0 ms, ..." */
} Standings;

/* Call standings_free() either way. */
bool standings_read(Standings *standings, Store *store, Measure measure, Error *error);
void standings_free(Standings *standings);
