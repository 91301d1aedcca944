/* What a store holds of a contest that teams join with tokens: the teams, and the terms of play. */
#pragma once

#include "common/base/strings.h"
#include "server/results/standings.h"
#include "server/results/team_name.h"

/* Opens the store of a contest in this `format`, or creates it readable by its owner alone. */
Store *teams_open(const char *path, const char *format, Error *error);

typedef struct TeamChanges {
  StringList added; /* if they are new, or were removed */
  Strings roster;   /* added only if they are new */
  StringList renewed;
  StringList removed; /* their results are kept, and count again if they are added again */
} TeamChanges;

/* Appends a line "token TOKEN NAME" for each new token: the only copy. Once the contest is closed,
 * it fails unless it changes nothing. */
bool teams_change(Store *store, const TeamChanges *changes, Text *tokens, Error *error);

bool teams_set_turnout(Store *store, const char *name, Turnout turnout, Error *error);

/* Puts every team back in the standings, after store_withdraw_all(). */
bool teams_enrol(Store *store, Error *error);

typedef struct TeamLookup {
  int64_t entry; /* 0 if the token is nobody's */
  char name[TEAM_NAME_LIMIT + 1];
  Turnout turnout;
  int64_t team_count;
  uint64_t field; /* changes when a team is added or removed */
} TeamLookup;

bool teams_find(Store *store, Span token, TeamLookup *found, Error *error);

/* `*is_in` is false once the team has been removed. */
bool teams_has(Store *store, int64_t entry, bool *is_in, Error *error);

typedef struct Terms {
  Seed seed;
  int64_t seeds;       /* for each map */
  int64_t attempts;    /* for each team, map and seed */
  int64_t connections; /* of one team at once */
  bool closed;
} Terms;

/* Keeps the terms that are given (not zero), and fills in the rest as they were last time. A
 * round's seed never changes, and a closed round keeps all its terms. */
bool teams_settle_terms(Store *store, Terms *terms, bool *was_closed, Error *error);

/* Appends the names of the maps that have results, and yet are not in the standings. */
bool teams_list_dropped_maps(Store *store, Text *names, Error *error);

/* How many results an entry has on a map and seed, but for those that the server delayed and those
 * against a team that was removed. */
bool teams_count_results(Store *store, int64_t map, uint64_t seed, int64_t entry, bool two_seats,
                         int64_t *count, Error *error);
