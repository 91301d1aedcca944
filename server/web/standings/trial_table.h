/* One entry's trials, as a table on a page. */
#pragma once

#include "server/results/rows.h"

/* The rows on a public page. Trials with a fault or a recording are listed even past it. */
enum { TRIAL_ROW_LIMIT = 20000 };

/* Set the first three, and leave the rest zero. */
typedef struct TrialTable {
  const Standings *standings;
  bool is_private; /* for the entry's own team, which may read what it printed */
  int64_t limit;   /* its share of TRIAL_ROW_LIMIT */
  int64_t count, listed, logs;
  Text rows;
  Text refusal; /* why it could not be installed, with its build's output */
} TrialTable;

/* False if the trial is left out. Otherwise `rows` ends in an open cell, for a link. */
bool trial_table_add_row(TrialTable *table, const StoredResult *result);

void trial_table_add(Text *out, const TrialTable *table);

/* The table under the entry's name, rank and totals. */
void trial_table_add_with_heading(Text *out, const TrialTable *table, const Standing *entry);

void trial_table_free(TrialTable *table);
