/* What a results store holds of a hosted round besides its results: teams, and terms of play. */
#pragma once

#include "server/results/store.h"

enum { TEAM_LIMIT = 1000, TEAM_NAME_LIMIT = 100 };

/* Opens the store, or creates it readable by its owner alone, since it holds the seed. */
Store *teams_open(const char *path, Error *error);

/* Adds the teams that are new, and renews the tokens of those in `renewed`. Appends a line
 * "token TOKEN NAME" for each: the only copy. */
bool teams_register(Store *store, const StringList *names, const StringList *renewed, Text *tokens,
                    Error *error);

/* Puts every team back in the standings, after store_withdraw_all(). */
bool teams_enrol(Store *store, Error *error);

typedef struct TeamLookup {
  int64_t entry; /* 0 if the token is nobody's */
  char name[TEAM_NAME_LIMIT + 1];
  int64_t team_count;
} TeamLookup;

bool teams_find(Store *store, Span token, TeamLookup *found, Error *error);

typedef struct Terms {
  Seed seed;
  int64_t seeds;       /* for each map */
  int64_t attempts;    /* for each team, map and seed */
  int64_t connections; /* of one team at once */
  bool closed;
} Terms;

/* Keeps the terms that are given (not zero), and fills in the rest as they were last time. A
 * round's seed never changes, and a closed round stays closed. */
bool teams_settle_terms(Store *store, Terms *terms, Error *error);

/* Appends the names of the maps that have results, and yet are not in the standings. */
bool teams_list_dropped_maps(Store *store, Text *names, Error *error);

/* How many results an entry has on a map and seed. */
bool teams_count_results(Store *store, int64_t map, uint64_t seed, int64_t entry, bool two_seats,
                         int64_t *count, Error *error);
