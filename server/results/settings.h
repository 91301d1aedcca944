/* What a store keeps of a contest besides its rules: its secret seed, and how it is shown. */
#pragma once

#include "server/results/store.h"

/* The names of the settings, and the value of the second that ranks by places. */
#define TITLE_SETTING "title"
#define RANKING_SETTING "ranking"
#define SEED_SETTING "seed key"
#define RANKING_BY_PLACE "place"

/* All zeros leave it as it was. */
typedef struct Presentation {
  const char *title;
  bool by_place, by_score;
} Presentation;

/* Keeps what is given. Once the contest is closed, that fails unless it changes nothing. */
bool settings_keep_presentation(Store *store, const Presentation *given, Error *error);

/* `seed->given` is false if the store has none. */
bool settings_secret_seed(Store *store, Seed *seed, Error *error);

/* Also makes the file private to its owner. */
bool settings_keep_secret_seed(Store *store, uint64_t seed, Error *error);

/* The lowest seed of the map with this name, or if it has none, of any map. `seed->given` is false
 * if the store has no seeds. */
bool settings_first_seed(Store *store, const char *map, Seed *seed, Error *error);
