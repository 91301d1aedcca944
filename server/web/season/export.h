/* A season as files that any web server can serve. They hold nothing that is a team's own. */
#pragma once

#include "server/results/leaderboard.h"

/* One page, without games to watch. */
bool season_export_add_html(Text *out, const SeasonResults *results, Error *error);

/* index.html, standings.csv, standings.json, and the recent close games in games/. */
bool season_export_write_site(const char *folder, const SeasonResults *results, Error *error);
