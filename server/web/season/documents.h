/* What anyone may know of a season, as JSON. */
#pragma once

#include "server/contest/season/season.h"
#include "server/results/season_games.h"

/* Recent games between close rivals whose recordings are still kept. Free them either way. */
bool documents_find_close_games(const SeasonResults *results, SeasonGames *games, Error *error);

/* The object at /api/season, left open for more members. */
bool documents_begin_overview(Text *out, const SeasonResults *results, SeasonProgress progress,
                              const SeasonGames *close_games, Error *error);

/* Members that tell how a game went for its own side. */
void documents_add_game(Text *out, const SeasonGame *game);
