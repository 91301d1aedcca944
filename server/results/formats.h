/* Standings as text. A name stays text in each format. */
#pragma once

#include "server/results/standings.h"

void standings_add_table(Text *out, const Standings *standings);
void standings_add_csv(Text *out, const Standings *standings);
/* A line for each entry, best first. */
void standings_add_json(Text *out, const Standings *standings);

/* Pieces that the formats share: "2-5", "4 crater, 1 timeout", and sentences on how to read the
 * standings, each with a line end. */
void standings_add_rank_interval(Text *out, const Standing *standing);
void standings_add_causes(Text *out, const Standing *standing);
void standings_add_notes(Text *out, const Standings *standings);
