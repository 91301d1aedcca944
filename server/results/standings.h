/* Who leads a contest. The same results give the same standings, in whatever order they were
 * stored. Nothing here holds a seed or a map's contents. */
#pragma once

#include "server/results/store.h"

/* The store's rule that makes it a contest in heats: the share that goes out after each map. */
#define CUT_RULE "cut"

/* Entries times maps. */
enum { STANDINGS_CELL_LIMIT = 10000000 };

typedef enum Measure {
  AS_STORED,
  BY_SCORE, /* the sum of an entry's scores */
  BY_PLACE, /* the sum of its places on each map and seed, so that all maps weigh the same */
} Measure;

/* Of a two-seat trial that two teams did not play, the one with the higher turnout gets the
 * walkover. Two that both waited get half the worst score each. */
typedef enum Turnout {
  TURNOUT_NONE,
  TURNOUT_CAME,
  TURNOUT_WAITED, /* for an opponent, and none came */
  TURNOUT_KINDS
} Turnout;

typedef struct MapScore {
  double score;
  int64_t played; /* trials, and walkovers */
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
  Turnout turnout;
  /* In heats, that of the last one it reached. A missing trial counts as the worst score. */
  double score;
  double gap, margin; /* to the entry above, and its 95 % margin; NAN where there is none */
  size_t maps;        /* how many of the first maps it is to play: all, but in heats */
  MapScore *by_map;
  int64_t played, planned, faults, delayed; /* trials */
  int64_t walkovers; /* unplayed trials that it won or shared by turning up */
  uint64_t results_hash;
  /* Entries whose results are identical throughout form a ring, in the order of the standings. NULL
   * for one that is unlike all others, lacks a result, or has nothing but faults. */
  const struct Standing *twin;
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
  int64_t missing; /* results that are planned but not stored, and count as the worst score */
  char *title;
  bool has_teams; /* which join with tokens, so that it is open until it is closed */
  bool open;      /* otherwise, while results are missing */
  bool concealed;
  Text rules; /* "clock: lockstep, latency: 0 ms, ..." */
} Standings;

/* Call standings_free() either way. */
bool standings_read(Standings *standings, Store *store, Measure measure, Error *error);

/* For the public while the contest is open: maps become "rover 1", "rover 2"..., since a name may
 * be enough to find or generate one, and faults lose their reasons, which may quote one. */
void standings_conceal(Standings *standings);

void standings_free(Standings *standings);
