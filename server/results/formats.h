/* Standings as text. A name stays text in each format. */
#pragma once

#include "server/results/rows.h"

void standings_add_table(Text *out, const Standings *standings);
void standings_add_csv(Text *out, const Standings *standings);
/* A line for each entry, best first. */
void standings_add_json(Text *out, const Standings *standings);
/* The same objects as one document. */
void standings_add_json_array(Text *out, const Standings *standings);
/* A line for one of store_visit_results()'s results; without a seed if they are concealed. */
void standings_add_trial_json(Text *out, const Standings *standings, const StoredResult *result);

/* Pieces that the formats share: "2-5", "out in heat 2", and sentences on how to read the
 * standings, each with a line end. */
void standings_add_rank_interval(Text *out, const Standing *standing);
void standings_add_fate(Text *out, const Standing *standing);
void standings_add_notes(Text *out, const Standings *standings);
/* Those of the notes that a reader of CSV or JSON should not miss. */
void standings_add_warnings(Text *out, const Standings *standings);

/* A comma and a cell that a spreadsheet takes as text. */
void csv_add_text_cell(Text *out, const char *text);
