/* A contest's results, in one SQLite file. Errors start with its path. */
#pragma once

#include "server/referee/result.h"

typedef struct Store Store;

enum { STORE_VERSION = 2, STORE_PATIENCE_MS = 60000, ENTRY_LIMIT = 10000, STORED_LOG_LIMIT = 4096 };

/* The rule that says what kind of contest it is, and its value for a hosted round. */
#define FORMAT_RULE "format"
#define HOSTED_FORMAT "hosted"

/* After a game's name, these name the rules that hold its rule set and its rules version. */
#define RULE_SET_SUFFIX " rules"
#define RULES_VERSION_SUFFIX " rules version"

typedef enum StoreAccess {
  STORE_READ,
  STORE_SNAPSHOT, /* of a private copy: for a slow reader, which would keep a writer waiting */
  STORE_WRITE,
} StoreAccess;

/* STORE_WRITE creates a missing file, and upgrades an old one. NULL for any other kind of file, or
 * a later schema. */
Store *store_open(const char *given, StoreAccess mode, Error *error);
/* Takes NULL too. */
void store_close(Store *store);

/* How long to wait while another program has the store locked, and whether that caused the last
 * failure. */
void store_set_patience(Store *store, int wait_ms);
bool store_was_busy(const Store *store);

/* Each call below stands or falls whole. Calls between these two do so together, and faster:
 * store_end() keeps them if `ok`, and gives whether they were kept. */
void store_begin(Store *store);
bool store_end(Store *store, bool ok, Error *error);

/* Notes a rule that all results share. False if the store has another value for it. */
bool store_agree(Store *store, const char *rule, const char *value, Error *error);
bool store_agree_number(Store *store, const char *rule, double value, Error *error);

/* A version of an entry or a map. */
typedef struct Enrolled {
  int64_t id;
  bool changed; /* it took another version's place, whose results are kept but do not count */
} Enrolled;

/* Makes this version of an entry the one that counts. `fingerprint` is any text that changes when
 * the entry does. */
bool store_enrol_entry(Store *store, const char *name, const char *fingerprint, Enrolled *enrolled,
                       Error *error);

/* The same for a map, which is known by its name. Standings list maps by `position`. */
bool store_enrol_map(Store *store, const Map *map, size_t position, Enrolled *enrolled,
                     Error *error);

/* Every version of the map is to be played with this seed. */
bool store_enrol_seed(Store *store, const Map *map, uint64_t seed, Error *error);

/* Lists the names of the maps in which these differ from those in the standings, if there are any:
 * the new, the changed and the missing. */
bool store_compare_maps(Store *store, Map *const *maps, size_t count, Text *differing,
                        Error *error);

/* Takes all entries, maps and seeds out of the standings, until they are enrolled again. */
bool store_withdraw_all(Store *store, Error *error);

typedef struct TrialKey {
  int64_t map;
  uint64_t seed;               /* one of those enrolled with the map */
  int64_t entries[SEAT_LIMIT]; /* 0 for a seat that the map lacks */
  int64_t attempt;             /* from 0; an entry's best attempt counts */
} TrialKey;

/* As an attempt to store: the one after those that are stored. */
enum { NEXT_ATTEMPT = -1 };

typedef struct StoredTrial {
  TrialKey key;
  const Map *map;
  const SeatResult *seats[SEAT_LIMIT];
  Span logs[SEAT_LIMIT]; /* the end of one is kept if its seat is at fault */
  bool delayed;          /* by the server */
  const char *recording; /* its path, or NULL */
} StoredTrial;

/* Replaces a trial with the same key. Once it is stored, killing the process cannot lose it. */
bool store_add_trial(Store *store, const StoredTrial *trial, Error *error);

typedef struct TrialState {
  bool played, faulty, delayed;
} TrialState;

bool store_find_trial(Store *store, const TrialKey *key, TrialState *state, Error *error);
