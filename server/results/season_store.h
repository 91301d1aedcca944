/* What a store holds of a season as a whole: its terms, its maps and its field. */
#pragma once

#include "server/results/teams.h"

#define SEASON_FORMAT "season"

/* What a trial counts for. */
typedef enum SeasonStage { STAGE_RATED, STAGE_UNRATED, STAGE_FINAL, STAGE_COUNT } SeasonStage;

typedef struct SeasonTerms {
  int64_t until_ms;     /* the deadline, since 1970; 0 for none */
  int64_t final_rounds; /* the least number of maps in the final */
  bool all_versions;    /* a team's earlier versions stay in the field */
  bool closed;          /* the final has begun, so the field can no longer change */
  bool finished;
  uint64_t seed; /* secret */
} SeasonTerms;

/* Opens a season's store to change it, or creates it. */
Store *season_store_open(const char *path, Error *error);

/* False also if it cannot be read. */
bool store_is_season(Store *store);

/* Fails unless the store is that of a season. */
bool season_terms_read(Store *store, SeasonTerms *terms, Error *error);

/* Keeps the terms that are given (not zero), and fills in the rest as they were. */
bool season_terms_settle(Store *store, SeasonTerms *terms, Error *error);

/* For the command that serves: sets `*until_ms` to 0 if that command gave the same before. So a
 * restart does not undo a change of the deadline that was made in between. */
bool season_note_served_deadline(Store *store, int64_t *until_ms, Error *error);

/* The number under which trials of one stage are stored, on all maps called `name`. */
bool season_enrol_map(Store *store, const Map *sample, const char *name, SeasonStage stage,
                      int64_t *id, Error *error);

/* The entry under which a bot's trials are stored: the same for the same name and fingerprint. */
bool season_enrol_bot(Store *store, const char *name, const char *fingerprint, int64_t *entry,
                      Error *error);

/* Replaces the organiser's bots. Once the season is closed, it fails unless they are the same. */
bool season_set_rungs(Store *store, const int64_t *entries, size_t count, Error *error);

/* Fails if a team has the name of a rung. */
bool season_check_names(Store *store, Error *error);

/* The wall clock, as the store's times have it. */
int64_t season_now_ms(void);
