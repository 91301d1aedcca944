/* A season's trials, as games between two bots. In a game for one seat, the two each play the same
 * map and seed. */
#pragma once

#include "server/results/season_store.h"

typedef struct GameSide {
  int64_t entry; /* 0 for the rival of a bot that played alone */
  int64_t trial;
  int seat;
  char *name;
  double score;
  char *failures; /* the outcomes of failed runs, each with a space */
  char *fault;    /* its reason, which may quote the bot; or NULL */
} GameSide;

typedef struct SeasonGame {
  SeasonStage stage;
  int64_t ended_ms;
  char *map;       /* the name under which it was enrolled */
  char *recording; /* the own side's; or NULL. The file may have been deleted */
  GameSide own, rival;
} SeasonGame;

/* Newest first. {0} is empty. */
typedef struct SeasonGames {
  SeasonGame *items;
  size_t count, capacity;
} SeasonGames;

typedef struct GameFilter {
  const char *team;
  int64_t latest; /* no trial after this one */
  int64_t limit;
  bool only_unrated;
} GameFilter;

/* These three append. Call season_games_free() either way. */
bool season_games_of_team(Store *store, GameFilter filter, SeasonGames *games, Error *error);
/* From the side of the first seat. */
bool season_games_latest(Store *store, int64_t limit, SeasonGames *games, Error *error);
/* One for each of its seats, in their order; none if there is no such trial. */
bool season_games_of_trial(Store *store, int64_t trial, SeasonGames *games, Error *error);

/* Keeps the first `count`. */
void season_games_truncate(SeasonGames *games, size_t count);
void season_games_free(SeasonGames *games);

/* The id of the trial with this key, or 0. */
bool season_find_trial(Store *store, const TrialKey *key, int64_t *trial, Error *error);
