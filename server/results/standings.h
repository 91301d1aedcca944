/* Who leads a contest. The same results give the same standings, in whatever order they were
 * stored. Nothing here holds a seed or a map's contents. */
#pragma once

#include "common/base/hash_map.h"
#include "server/results/causes.h"
#include "server/results/store.h"
#include "server/results/verdict.h"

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

/* Where an entry stands in heats. */
typedef enum Fate {
  FATE_NONE,    /* in a league */
  FATE_OUT,     /* it went out in the last heat that it reached */
  FATE_PLAYING, /* that heat is unfinished */
  FATE_FINALIST,
  FATE_WINNER,
} Fate;

typedef struct Standing {
  char *name;
  int64_t id;
  int rank;                  /* from 1; equal scores share one */
  int best_rank, worst_rank; /* its 95 % interval */
  Turnout turnout;
  /* In heats, that of the last one it reached. A missing trial counts as the worst score. */
  double score;
  /* To the entry above, and its 95 % margin; NAN where there is none. In heats, both come from this
   * entry's last heat. */
  double gap, margin;
  size_t maps; /* how many of the first maps it is to play: all, but in heats */
  Fate fate;
  MapScore *by_map;
  Record record;                            /* of the two-seat trials that it played */
  int64_t played, planned, faults, delayed; /* trials */
  int64_t walkovers; /* unplayed trials that it won or shared by turning up */
  uint64_t results_hash;
  /* Entries whose results are identical throughout form a ring, in the order of the standings. NULL
   * for one that is unlike all others, lacks a result, or has nothing but faults. */
  const struct Standing *twin;
  int64_t runs, successes;
  Causes causes; /* of failed runs, the commonest first */
  char *fault;   /* the reason for its first, or NULL */
} Standing;

typedef struct StandingsMap {
  char *name, *game;
  char *stored_name; /* never concealed, so only for queries */
  int64_t id;
  int seats;
  double worst_score;
  int64_t seeds;
} StandingsMap;

typedef struct Standings {
  Standing *entries; /* best first */
  size_t count;
  HashMap places; /* among those, from 1, by id */
  StandingsMap *maps;
  size_t map_count;
  Measure measure;
  double cut;        /* 0 in a league */
  int64_t missing;   /* results that are planned but not stored, and count as the worst score */
  bool has_duels;    /* a map has two seats */
  bool has_attempts; /* an entry has played a map and seed more than once */
  char *title;
  bool has_teams; /* which join with tokens, so that it is open until it is closed */
  bool open;      /* otherwise, while results are missing */
  bool concealed;
  Text rules; /* "clock: lockstep, latency: 0 ms, ..." */
} Standings;

/* Call standings_free() either way. */
bool standings_read(Standings *standings, Store *store, Measure measure, Error *error);

/* NULL for an entry that does not count. */
const Standing *standings_find(const Standings *standings, int64_t id);

/* For the public while the contest is open: maps become "rover 1", "rover 2"..., since a name may
 * be enough to find or generate one, and faults lose their reasons, which may quote one. */
void standings_conceal(Standings *standings);

void standings_free(Standings *standings);
