/* A leaderboard as text. A name stays text in each format. */
#pragma once

#include "server/results/leaderboard.h"

void leaderboard_add_table(Text *out, const Leaderboard *board);
void leaderboard_add_csv(Text *out, const Leaderboard *board);
/* One array. */
void leaderboard_add_json(Text *out, const Leaderboard *board);
/* The same objects, a line each. */
void leaderboard_add_json_lines(Text *out, const Leaderboard *board);
/* One of its objects. */
void leaderboard_add_row_json(Text *out, const Leaderboard *board, const LeaderboardRow *row);

/* The members `rating`, `low`, `high` and `trials`. */
void rated_bot_add_json(Text *out, const RatedBot *bot);
